import { call, Problem } from './api.js';
import { confirmAction } from './confirm.js';
import { h } from './dom.js';
import { TEXT } from './field-kinds.js';
import { formOf } from './form.js';
import { queuedElsewhere } from './overlap.js';
import { some } from './text.js';
import { warning } from './widgets.js';

const REASON = { key: 'reason', label: 'Reason', kind: TEXT, wide: true, most: 1024, hint: 'Recorded with your name' };

const EFFECTS = {
  cordon: { label: 'Cordon', changed: (names) => `No new pod is scheduled on ${names}. The pods that are there stay.`, same: 'Already cordoned' },
  uncordon: { label: 'Uncordon', changed: (names) => `Pods may land on ${names} again.`, same: 'Not cordoned' },
};

const namesOf = (nodes) => nodes.map((node) => node.name);

/** `verb` is cordon or uncordon. A dry run tells which of the selected nodes would change. */
export function confirmCordon(verb, selection, maintenances, then) {
  const { label, changed, same } = EFFECTS[verb];
  const form = formOf([REASON], {}, 'cordon-');
  confirmAction({
    title: `${label} ${selection.nodes ? some(selection.nodes) : `the nodes of ${selection.labelSelector}`}?`,
    label,
    form: h('div.options', {}, form.elements()),
    check: () => call('POST', `${verb}?dryRun=true`, { body: selection }),
    lines({ items }) {
      const changing = namesOf(items.filter((node) => node.changed));
      const unchanged = namesOf(items.filter((node) => !node.changed && !node.error));
      const refused = items.filter((node) => node.error);
      return [
        changing.length > 0 ? changed(some(changing, 8)) : 'Nothing would change.',
        unchanged.length > 0 && `${same}: ${some(unchanged, 8)}.`,
        refused.length > 0 && warning(refusalOf(refused)),
        verb === 'uncordon' && queuedElsewhere(changing, maintenances).map(warning),
      ].flat();
    },
    request: () => ({ method: 'POST', path: verb, body: { ...selection, ...form.read().values } }),
    verify({ items }) {
      const refused = items.filter((node) => node.error);
      const rest = refused.length < items.length ? ' The others are done.' : '';
      if (refused.length > 0) throw new Problem(refused[0].error.status, refused[0].error.code, refusalOf(refused) + rest);
    },
    then,
  });
}

const refusalOf = (nodes) => `Refused for ${some(namesOf(nodes), 8)}. ${nodes[0].error.detail}`;
