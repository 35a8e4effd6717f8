import { h } from './dom.js';
import { count, number, time } from './text.js';
import { badge, button } from './widgets.js';

const PHASES = { Running: 'busy', Drained: 'good', Completed: 'none', Failed: 'bad' };

/** In the order shown: what needs attention comes first. */
const NODE_PHASES = { Failed: 'bad', Drained: 'good', Draining: 'busy', Queued: 'none', Released: 'none' };

const RELEASES = {
  Queued: 'It has not started, and this maintenance will skip it.',
  Draining: 'Its drain stops, and it returns to service. Pods that have left do not move back.',
};

export function maintenanceView(maintenance, { onRelease, onRemove, shorten }) {
  const { name, phase, spec, cancelled, message, requestedBy, createdAt } = maintenance;
  const byPhase = Object.keys(NODE_PHASES).map((each) => maintenance.nodes.filter((node) => node.phase === each));
  const nodes = byPhase.flat();
  const tally = byPhase.filter((alike) => alike.length > 0)
    .map((alike) => `${number(alike.length)} ${alike[0].phase.toLowerCase()}`);
  const isSaidBelow = nodes.some((node) => node.waitingOn.some((wait) => message.includes(wait.message)));
  const isOver = phase === 'Completed';
  const removal = isOver ? 'Remove' : 'Cancel';
  return h('article.maintenance', { key: name, 'data-name': name },
    h('header', {},
      h('h3', {}, name),
      cancelled ? badge('busy', 'Cancelling') : badge(PHASES[phase], phase),
      h('p.quiet', {}, [spec.reason, requestedBy, time(createdAt), (isOver || nodes.length > 1) && tally.join(', ')]
        .filter(Boolean).join(' · ')),
      !cancelled && button(`${removal}…`, () => onRemove(maintenance), { 'aria-label': `${removal} ${name}` })),
    !isSaidBelow && phase !== 'Drained' && !isOver && message && h('p.quiet', {}, message),
    !isOver && shorten(name, nodes, 6, (first) => h('ul', {}, first.map((node) =>
      nodeView(node, !cancelled && (() => onRelease(maintenance, node)))))));
}

export const releaseOf = ({ name, phase }) => ({
  title: `Release ${name}?`,
  lines: [RELEASES[phase] ?? 'It returns to service, and pods may land on it again.', 'The next node, if any, may then start.'],
  label: 'Release',
});

export const removalOf = ({ name, phase }) => (phase === 'Completed'
  ? { title: `Remove ${name}?`, lines: ['All its nodes are released, so only its record goes.'], label: 'Remove' }
  : {
    title: `Cancel ${name}?`,
    lines: ['It stops, and undoes what it did to its nodes, so pods may land on them again. Pods that have left do not move back.'],
    label: 'Cancel maintenance',
  });

function nodeView({ name, phase, pods, waitingOn }, release) {
  const isBack = phase === 'Released';
  const done = phase === 'Drained' ? 1 : pods.gone / Math.max(pods.total, 1);
  return h('li.progress', { key: name, 'data-node': name },
    h('b', {}, name),
    badge(NODE_PHASES[phase], phase),
    !isBack && [
      h('progress', { value: done, 'data-tone': NODE_PHASES[phase], 'aria-label': `Pods gone from ${name}` }),
      h('span.figures', {}, `${pods.gone} of ${count(pods.total, 'pod')} gone`),
      release && button('Release…', release, { class: phase === 'Drained' ? 'primary' : null, 'aria-label': `Release ${name}` }),
    ],
    waitingOn.length > 0 && h('ul.waits', { 'aria-label': 'Waiting on' }, waitingOn.map((wait) => h('li', {}, wait.message))));
}
