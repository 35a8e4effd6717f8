import { h } from './dom.js';
import { count, number, time } from './text.js';
import { badge, button } from './widgets.js';

const PHASES = { Running: 'busy', Drained: 'good', Completed: 'none', Failed: 'bad' };

/** In the order shown: what needs attention comes first. */
const NODE_PHASES = { Failed: 'bad', Drained: 'good', Draining: 'busy', Queued: 'none', Released: 'none' };

const STEP_STATES = { Pending: 'none', Running: 'busy', Succeeded: 'good', Failed: 'bad', Skipped: 'none' };

const RELEASES = {
  Queued: 'It has not started, and this maintenance will skip it.',
  Draining: 'Its drain stops, and it returns to service. Pods that have left do not move back.',
};

export function maintenanceView(maintenance, { onNode, onPause, onReport, onRemove, shorten }) {
  const { name, phase, spec, cancelled, paused, message, requestedBy, createdAt } = maintenance;
  const byPhase = Object.keys(NODE_PHASES).map((each) => maintenance.nodes.filter((node) => node.phase === each));
  const nodes = byPhase.flat();
  const tally = byPhase.filter((alike) => alike.length > 0)
    .map((alike) => `${number(alike.length)} ${alike[0].phase.toLowerCase()}`);
  const isSaidBelow = nodes.some((node) => node.waitingOn.some((wait) => message.includes(wait.message)));
  const isOver = phase === 'Completed';
  const removal = isOver ? 'Remove' : 'Cancel';
  const steering = spec.paused ? 'Resume' : 'Pause';
  return h('article.maintenance', { key: name, 'data-name': name },
    h('header', {},
      h('h3', {}, name),
      cancelled ? badge('busy', 'Cancelling') : badge(PHASES[phase], phase),
      paused && !isOver && badge('warn', 'Paused'),
      nodes.some((node) => node.stuck) && badge('warn', 'Stuck'),
      h('p.quiet', {}, [spec.reason, spec.runbook && `runbook ${spec.runbook}`, requestedBy, time(createdAt),
        (isOver || nodes.length > 1) && tally.join(', ')]
        .filter(Boolean).join(' · ')),
      !cancelled && button(`${removal}…`, () => onRemove(maintenance), { 'aria-label': `${removal} ${name}` })),
    !isSaidBelow && phase !== 'Drained' && !isOver && message && h('p.quiet', {}, message),
    !isOver && shorten(name, nodes, 6, (first) => h('ul', {}, first.map((node) =>
      nodeView(node, !cancelled && ((verb) => onNode(maintenance, node, verb)))))),
    h('footer', {},
      !isOver && !cancelled && button(`${steering}…`, () => onPause(maintenance), { 'aria-label': `${steering} ${name}` }),
      button('Report', () => onReport(maintenance), { 'aria-label': `Report of ${name}` })));
}

const hasStepsLeft = ({ steps }) => steps.some(({ state }) => state !== 'Succeeded' && state !== 'Skipped');

/** By the route's last part, what is asked before it is called. */
export const NODE_QUESTIONS = {
  release: (node) => ({
    title: `Release ${node.name}?`,
    lines: [
      RELEASES[node.phase] ?? 'It returns to service, and pods may land on it again.',
      hasStepsLeft(node) && 'Its remaining steps are skipped, and a step that is running is stopped.',
      'The next node, if any, may then start.',
    ],
    label: 'Release',
  }),
  approve: ({ name, awaitsApproval }) => ({
    title: `Approve ${awaitsApproval} on ${name}?`,
    lines: ['The runbook goes on to its next step. Your name is recorded.'],
    label: 'Approve',
  }),
  retry: ({ name }) => ({
    title: `Retry ${name}?`,
    lines: ['It is taken up again where it failed. Steps that succeeded are not repeated.'],
    label: 'Retry',
  }),
};

export const pauseOf = ({ name, spec }) => (spec.paused
  ? { title: `Resume ${name}?`, lines: ['Nodes start, pods are evicted and steps begin again.'], label: 'Resume' }
  : {
    title: `Pause ${name}?`,
    lines: ['No node starts, no pod is evicted and no step begins. A Job that is running runs on, and cordons stay.'],
    label: 'Pause',
  });

export const removalOf = ({ name, phase }) => (phase === 'Completed'
  ? { title: `Remove ${name}?`, lines: ['All its nodes are released, so only its record goes.'], label: 'Remove' }
  : {
    title: `Cancel ${name}?`,
    lines: ['It stops, and undoes what it did to its nodes, so pods may land on them again. Pods that have left do not move back.'],
    label: 'Cancel maintenance',
  });

function nodeView(node, ask) {
  const { name, phase, pods, waitingOn, steps, awaitsApproval, stuck } = node;
  const isBack = phase === 'Released' && !steps.some(({ state }) => state === 'Running');
  const offer = (label, isNext) => button(`${label}…`, () => ask(label.toLowerCase()),
    { key: label, class: isNext ? 'primary' : null, 'aria-label': `${label} ${name}` });
  const done = phase === 'Drained' ? 1 : pods.gone / Math.max(pods.total, 1);
  return h('li.progress', { key: name, 'data-node': name },
    h('b', {}, name),
    badge(NODE_PHASES[phase], phase),
    !isBack && [
      h('progress', { value: done, 'data-tone': NODE_PHASES[phase], 'aria-label': `Pods gone from ${name}` }),
      h('span.figures', {}, `${pods.gone} of ${count(pods.total, 'pod')} gone`),
      ask && h('span.verbs', {},
        awaitsApproval && offer('Approve', true),
        phase === 'Failed' && offer('Retry', true),
        offer('Release', phase === 'Drained' && steps.length === 0)),
    ],
    steps.some(({ state }) => state !== 'Pending') && h('ol.steps', { 'aria-label': `Steps of ${name}` }, steps.map((step) =>
      h('li', { key: step.name, title: step.message || null }, badge(STEP_STATES[step.state], `${step.name}: ${step.state}`)))),
    stuck && h('p.problem', { 'data-tone': 'warn' }, stuck.message),
    waitingOn.length > 0 && h('ul.waits', { 'aria-label': 'Waiting on' }, waitingOn.map((wait) => h('li', {}, wait.message))));
}
