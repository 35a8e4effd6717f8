// What is asked before a maintenance is steered. Each function gives the parts of a `confirmAction`.

import { acceptedIn, ONLY_WAITS, onlyWaits, waitsForBudget } from './acceptance.js';
import { call, list } from './api.js';
import { h } from './dom.js';
import { FIELDS, settingsOf } from './fields.js';
import { formOf } from './form.js';
import { queuedElsewhere } from './overlap.js';
import { keyOf, some, words } from './text.js';
import { warning } from './widgets.js';

/** The kinds that an exception can name. */
const WORKLOADS = ['Deployment', 'StatefulSet', 'ReplicaSet', 'Job', 'Pod'];

const patch = ({ name }, body) => ({ method: 'PATCH', path: `maintenances/${name}`, body });
const onNode = ({ name }, node, verb) => () => ({ method: 'POST', path: `maintenances/${name}/nodes/${node.name}/${verb}` });
const hasStepsLeft = ({ steps }) => steps.some(({ state }) => state !== 'Succeeded' && state !== 'Skipped');

/** A maintenance lifts only the cordon that it set. */
const staysCordoned = (node, { name }) => node.cordoned && node.cordon?.maintenance !== name;

export const release = (maintenance, node, all) => ({
  title: `Release ${node.name}?`,
  label: 'Release',
  check: () => call('GET', `nodes/${node.name}`).catch(() => null),
  lines: (live) => [
    node.phase === 'Draining' && 'Its drain stops. Pods that have left do not move back.',
    node.phase === 'Queued' ? 'It has not started, and this maintenance will skip it.' : returnOf(live, node, maintenance),
    hasStepsLeft(node) && 'Its remaining steps are skipped, and a step that is running is stopped.',
    queuedElsewhere([node.name], all, maintenance.name).map(warning),
    maintenance.nodes.some((other) => other !== node && other.phase === 'Queued') && 'The next node may then start.',
  ],
  request: onNode(maintenance, node, 'release'),
});

function returnOf(live, { phase }, maintenance) {
  if (live && staysCordoned(live, maintenance)) {
    return warning('It stays cordoned, because this maintenance did not cordon it. Uncordon it to let pods land on it again.');
  }
  const when = maintenance.spec.releaseAfterReboot && phase === 'Drained' ? ' once it has rebooted' : '';
  return `It returns to service${when}${live ? ', and pods may land on it again' : ', unless it was cordoned before this maintenance'}.`;
}

export const approve = (maintenance, node) => ({
  title: `Approve ${node.awaitsApproval} on ${node.name}?`,
  label: 'Approve',
  lines: () => [`The runbook goes on${maintenance.paused ? ' once the pause has ended' : ''}. Your name is recorded.`],
  request: onNode(maintenance, node, 'approve'),
});

export const retry = (maintenance, node) => ({
  title: `Retry ${node.name}?`,
  label: 'Retry',
  lines: () => ['It is taken up again where it failed, with a new timeout. Steps that succeeded are not repeated.'],
  request: onNode(maintenance, node, 'retry'),
});

export function pause(maintenance) {
  const paused = !maintenance.spec.paused;
  const label = paused ? 'Pause' : 'Resume';
  return {
    title: `${label} ${maintenance.name}?`,
    label,
    lines: () => [paused
      ? 'No node starts, no pod is evicted and no step begins. A Job that is running runs on, and cordons stay.'
      : "Nodes start, pods are evicted and steps begin again, as far as its window and the cluster's policy allow."],
    request: () => patch(maintenance, { paused }),
  };
}

export function remove(maintenance) {
  const { name, phase } = maintenance;
  const request = () => ({ method: 'DELETE', path: `maintenances/${name}` });
  if (phase === 'Completed') {
    return { title: `Remove ${name}?`, label: 'Remove', request, lines: () => ['All its nodes are released, so only its record and its report go.'] };
  }
  return {
    title: `Cancel ${name}?`,
    label: 'Cancel maintenance',
    request,
    check: () => list('nodes').catch(() => null),
    lines(nodes) {
      const held = nodes?.filter((node) => node.maintenance === name) ?? [];
      const those = (stay) => some(held.filter((node) => staysCordoned(node, maintenance) === stay).map((node) => node.name), 8);
      return [
        'It stops, and its record and its report go. Pods that have left do not move back.',
        !nodes && 'Its nodes return to service, except those that were cordoned before it.',
        those(false) && `Back in service at once: ${those(false)}.`,
        those(true) && warning(`Still cordoned afterwards, because this maintenance did not cordon them: ${those(true)}.`),
      ];
    },
  };
}

/** Accepts a blocker for its workload alone, where it is about one. */
export function accept(maintenance, { code, text, subject }) {
  let { spec } = maintenance;
  const isOfWorkload = WORKLOADS.includes(subject.kind);
  return {
    title: `Accept ${words(code).toLowerCase()}?`,
    label: 'Accept',
    // A PATCH replaces the whole list, and the card may not yet show what was added a moment ago.
    async check() {
      ({ spec } = await call('GET', `maintenances/${maintenance.name}`));
    },
    lines: () => [
      text,
      isOfWorkload
        ? `This no longer holds up ${maintenance.name} for ${subject.kind} ${keyOf(subject)}. Other workloads are still asked about.`
        : `No finding of this kind holds up ${maintenance.name} any longer, on any of its nodes.`,
      onlyWaits(code) && warning(ONLY_WAITS),
    ],
    request: () => patch(maintenance, isOfWorkload
      ? { exceptions: [...spec.exceptions ?? [], { code, namespace: subject.namespace, workload: subject.name }] }
      : { accept: [...spec.accept ?? [], code] }),
  };
}

/** Sends only what the reader changed, so that it undoes nobody else's change to another field. */
export function change(maintenance) {
  const fields = FIELDS.filter((field) => field.steered);
  const form = formOf(fields, maintenance.spec, 'change-');
  const before = form.read().values;

  function changes() {
    const { values, faulty } = form.read(({ key, usual }, value) =>
      value === undefined && usual === undefined && key in before && 'Once set, it needs a value. 0s is for ever.');
    const changed = fields.filter(({ key }) => JSON.stringify(values[key]) !== JSON.stringify(before[key]));
    if (faulty.length > 0 || changed.length === 0) return null;
    return JSON.parse(JSON.stringify(Object.fromEntries(changed.map(({ key, usual }) => [key, values[key] ?? usual]))));
  }

  return {
    title: `Change ${maintenance.name}?`,
    label: 'Change',
    form: h('div.options', {}, form.elements()),
    lines() {
      const body = changes() ?? {};
      return [
        settingsOf(body).join(' '),
        (body.accept || body.exceptions) && `It will accept: ${acceptedIn({ ...maintenance.spec, ...body }) || 'nothing'}.`,
        waitsForBudget(body) && warning(ONLY_WAITS),
        (body.window || body.maxUnavailable) && 'A node that has started goes on.',
      ];
    },
    request: () => changes() && patch(maintenance, changes()),
  };
}
