import { h } from './dom.js';
import { duration, localTimes, time, waitOf } from './text.js';
import { badge } from './widgets.js';

const STEP_TONES = { Running: 'busy', Succeeded: 'good', Failed: 'bad' };

/** One row for each node, on one axis. Its spans are listed under it, since a bar alone tells by colour only. */
export function timelineView(report, maintenance, shorten) {
  const waits = new Map(maintenance?.nodes.map((node) => [node.name, node.waitingOn]));
  const gaps = Map.groupBy(report.gaps ?? [], (gap) => gap.node);
  const from = Date.parse(report.createdAt);
  const axis = { from, to: Math.max(report.finishedAt ? Date.parse(report.finishedAt) : Date.now(), from + 1000) };
  const began = (node) => Date.parse(node.startedAt) || Number.MAX_SAFE_INTEGER;
  const phases = new Map(maintenance?.nodes.map((node) => [node.name, node.phase]));
  return [
    h('p.axis.quiet', {}, `From ${time(axis.from)} to ${report.finishedAt ? time(axis.to) : 'now'}: ${duration(axis.to - axis.from)}`),
    shorten(report.name, report.nodes.toSorted((a, b) => began(a) - began(b)), 25, (nodes) => nodes.map((node) => {
      const spans = spansOf(node, report, phases.get(node.name) === 'Queued', gaps.get(node.name) ?? []);
      const state = node.outcome === 'Unfinished' ? phases.get(node.name) ?? node.outcome : node.outcome;
      return h('details.lane', { key: `${report.name} ${node.name}`, 'data-node': node.name, open: report.nodes.length <= 4 ? '' : null },
        h('summary', {}, h('b', {}, node.name), barView(spans, axis), h('span.figures', {}, state)),
        spans.length === 0 && h('p.quiet', {}, 'No times were recorded.'),
        spans.map((span) => h('div.span', { title: `From ${time(span.from)}` },
          h('span', {}, span.label), barView([span], axis), h('span.figures', {}, lengthOf(span, axis)),
          span.message && h('span.quiet.wide', {}, localTimes(span.message)))),
        (waits.get(node.name) ?? []).map((wait) => h('p.quiet', {}, badge('warn', 'Waiting'), ' ', waitOf(wait.message))));
    })),
    (report.omissions ?? []).map((omission) => h('p.quiet', {}, omission)),
  ];
}

function spansOf({ startedAt, drainedAt, releasedAt, steps = [], failures = [] }, report, isQueued, gaps) {
  const span = (label, tone, from, to, message) => from && { label, tone, from: Date.parse(from), to: to && Date.parse(to), message };
  const failedAt = failures.at(-1)?.failedAt;
  return [
    (startedAt || isQueued) && span('Waiting to start', 'none', report.createdAt, startedAt),
    span('Draining', 'busy', startedAt, drainedAt ?? releasedAt ?? (report.phase === 'Failed' ? failedAt : null)),
    span(steps.length > 0 ? 'Held' : 'Waiting for release', 'warn', drainedAt, releasedAt),
    ...steps.map((step) => span(`Step ${step.name}: ${step.state.toLowerCase()}`, STEP_TONES[step.state] ?? 'none', step.startedAt, step.finishedAt, step.message)),
    ...failures.map((failure) => span('Failed', 'bad', failure.failedAt, failure.failedAt, failure.message)),
    ...gaps.map((gap) => span(`No endpoint: ${gap.service}`, 'bad', gap.from, gap.to)),
  ].filter(Boolean).sort((a, b) => a.from - b.from);
}

const lengthOf = ({ from, to }, axis) => (to ? duration(to - from) : `${duration(axis.to - from)} so far`);

/** SVG attributes place the spans, because the Content-Security-Policy forbids inline styles. */
function barView(spans, axis) {
  const at = (instant) => Math.min(Math.max((100 * (instant - axis.from)) / (axis.to - axis.from), 0), 100);
  return h('svg', { viewBox: '0 0 101 1', preserveAspectRatio: 'none', 'aria-hidden': 'true' }, spans.map(({ tone, from, to }) =>
    h('rect', { 'data-tone': tone, x: at(from), width: Math.max(at(to ?? axis.to) - at(from), 0.6), height: 1 })));
}
