const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const number = (value) => value.toLocaleString('en');

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export const time = (instant) => DATE_TIME.format(new Date(instant));

export const keyOf = ({ namespace, name }) => (namespace ? `${namespace}/${name}` : name);

/** BUDGET_NEVER_ALLOWS reads "Budget never allows". */
export const words = (code) => code[0] + code.slice(1).toLowerCase().replaceAll('_', ' ');

export function some(names, most = 3) {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${number(rest)} more` : '');
}
