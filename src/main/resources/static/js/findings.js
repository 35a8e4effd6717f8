import { copyableView } from './curl.js';
import { byId, h, show } from './dom.js';
import { SEVERITIES } from './plan-view.js';
import { count, keyOf, some, words } from './text.js';
import { badge, button, empty, problemView, shortener } from './widgets.js';

const blocks = (causes) => causes.some((cause) => cause.severity === 'BLOCKER');

/** The whole cluster's blockers and warnings, by workload and cause. Returns a function that takes the map's verdicts. */
export function mountFindings({ onChoose }) {
  const shorten = shortener(draw);
  const field = byId('findings-namespace');
  let verdicts = { byName: new Map(), problem: null, complete: false };
  let workloads = [];

  function draw() {
    const typed = field.value.trim().toLowerCase();
    const namespaces = [...new Set(workloads.map(({ workload }) => workload.namespace))].filter(Boolean).sort();
    const holds = namespaces.includes(typed) ? (namespace) => namespace === typed : (namespace) => namespace.startsWith(typed);
    const shown = workloads.filter(({ workload }) => holds(workload.namespace));
    const { problem, complete, byName } = verdicts;
    show(byId('finding-namespaces'), namespaces.map((value) => h('option', { key: value, value })));
    show(byId('finding-list'),
      problemView(problem, byName.size > 0),
      !complete && !problem && empty(`Checked ${count(byName.size, 'node')} so far…`),
      complete && !problem && shown.length === 0 && empty(typed ? `No finding in a namespace that begins with ${typed}.` : 'No blocker and no warning.'),
      shorten('', shown, 5, (first) => first.map((each) => workloadView(each, onChoose))));
  }

  field.oninput = draw;
  draw();
  return (latest) => {
    verdicts = latest;
    workloads = byWorkload([...latest.byName.values()].flatMap((node) => node.findings ?? []));
    // Whether the command needs a token is known only after signing in.
    if (!byId('findings-curl')) show(byId('findings-command'), copyableView('findings-curl', { path: 'drainability', accept: 'text/plain' }));
    draw();
  };
}

/** Worst first. A cause that shows on several nodes is one entry. */
function byWorkload(entries) {
  const pairs = entries.flatMap(({ finding, workloads }) => workloads.map((workload) => ({ finding, workload })));
  return [...Map.groupBy(pairs, ({ workload }) => `${keyOf(workload)} ${workload.kind}`)].map(([key, found]) => {
    const alike = Map.groupBy(found.map((each) => each.finding), ({ severity, code, subject, remedy }) =>
      `${severity} ${code} ${subject.kind === 'Node' ? '' : keyOf(subject)} ${remedy}`);
    const causes = [...alike].sort(([a], [b]) => a.localeCompare(b))
      .map(([, findings]) => ({ ...findings[0], nodes: [...new Set(findings.flatMap((finding) => finding.nodes))] }));
    return { key, workload: found[0].workload, causes };
  }).sort((a, b) => blocks(b.causes) - blocks(a.causes) || a.key.localeCompare(b.key));
}

function workloadView({ key, workload, causes }, onChoose) {
  return h('article.workload', { key, 'data-workload': keyOf(workload) },
    h('h3', {}, h('span.quiet', {}, `${workload.kind} `), keyOf(workload)),
    causes.map(({ code, severity, message, remedy, nodes }) => h('div.cause', { 'data-cause': code },
      h('header', {},
        badge(...SEVERITIES[severity]),
        h('b', { title: code }, words(code)),
        button(`Plan ${some(nodes, 2)}`, () => onChoose(nodes), { class: 'link' })),
      h('p', {}, message),
      h('p.remedy', {}, remedy))));
}
