import { h, show } from './dom.js';

/** Inputs for these fields, filled from `values`. Ids are the keys in kebab case, after `prefix`. */
export function formOf(fields, values = {}, prefix = '') {
  const rows = fields.map((field) => {
    const id = prefix + field.key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const fault = h('p.fault', { id: `${id}-fault`, role: 'alert' });
    const element = h(field.wide || field.kind.wide ? 'div.wide' : 'div', {}, field.kind.view(field, id, values[field.key]), fault);
    const control = element.querySelector(`#${id}`);
    control.setAttribute('aria-describedby', fault.id);
    return { field, element, control, fault };
  });

  return {
    elements: (holds = () => true) => rows.filter((row) => holds(row.field)).map((row) => row.element),

    /** Shows each fault beside its field. `objection` may find more in a value that is well formed. */
    read(objection = () => null) {
      const result = { values: {}, faulty: [] };
      for (const { field, element, control, fault } of rows) {
        let wrong;
        try {
          const value = field.kind.read(element, field);
          if (value !== undefined) result.values[field.key] = value;
          wrong = objection(field, value);
        } catch (error) {
          wrong = error.message;
        }
        show(fault, wrong);
        control.ariaInvalid = Boolean(wrong);
        if (wrong) result.faulty.push(field);
      }
      return result;
    },
  };
}
