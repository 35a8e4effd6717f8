import { call, list } from './api.js';
import { confirmAction } from './confirm.js';
import { announce, byId, show } from './dom.js';
import { NODE_QUESTIONS, maintenanceView, pauseOf, removalOf } from './maintenance-view.js';
import { isAwake, onWakeOrSleep, poll } from './poll.js';
import { showReport } from './report.js';
import { streams } from './streams.js';
import { isForbidden, listView, shortener } from './widgets.js';

/** Every maintenance, from a polled list and from the event streams of the busiest. */
export function mountMaintenances({ onPhase }) {
  const shorten = shortener(draw);
  const follow = streams(hear);
  /** What was heard since the list in flight was asked for, and so is newer than it; null for one that has gone. */
  let news = new Map();
  let byName = null;
  let problem = null;
  let phases;

  const refresh = poll(3, async () => {
    news = new Map();
    const items = await list('maintenances');
    byName = new Map([...items.map((item) => [item.name, item]), ...news]);
  }, (failure) => {
    problem = failure;
    if (isForbidden(problem)) byName = null;
    draw();
    followBusiest();
  });

  const isOver = (maintenance) => maintenance.phase === 'Completed';
  const all = () => [...(byName?.values() ?? [])].filter(Boolean)
    .sort((a, b) => isOver(a) - isOver(b) || b.createdAt.localeCompare(a.createdAt));

  function hear(name, maintenance) {
    news.set(name, maintenance);
    (byName ??= new Map()).set(name, maintenance);
    draw();
  }

  function followBusiest() {
    const isRunning = (maintenance) => maintenance.phase === 'Running';
    const open = all().filter((each) => !isOver(each)).sort((a, b) => isRunning(b) - isRunning(a));
    follow(isAwake() ? open.map((each) => each.name) : []);
  }

  function ask(question, method, path, body) {
    confirmAction({
      ...question,
      act: () => call(method, `maintenances/${path}`, { body }),
      then() {
        // The button that was pressed is about to go.
        byId('maintenances').focus();
        refresh();
      },
    });
  }

  function draw() {
    const controls = {
      shorten,
      onNode: ({ name }, node, verb) => ask(NODE_QUESTIONS[verb](node), 'POST', `${name}/nodes/${node.name}/${verb}`),
      onPause: (maintenance) => ask(pauseOf(maintenance), 'PATCH', maintenance.name, { paused: !maintenance.spec.paused }),
      onReport: ({ name }) => showReport(name),
      onRemove: (maintenance) => ask(removalOf(maintenance), 'DELETE', maintenance.name),
    };
    show(byId('maintenance-list'), listView({ items: byName && all(), problem }, 'No maintenance is under way.',
      (items) => shorten('', items, 8, (first) => first.map((each) => maintenanceView(each, controls)))));
    if (byName) tellOfPhases();
  }

  function tellOfPhases() {
    const before = phases;
    phases = new Set(all().flatMap((each) => each.nodes.map((node) => `${each.name}: ${node.name} is ${node.phase}.`)));
    const changes = [...phases].filter((phase) => !before?.has(phase));
    if (before && (changes.length > 0 || phases.size !== before.size)) {
      announce(changes.slice(0, 3).join(' '));
      onPhase();
    }
  }

  onWakeOrSleep(followBusiest);
  draw();

  return {
    reveal(maintenance) {
      hear(maintenance.name, maintenance);
      followBusiest();
      byId('maintenances').focus();
    },
  };
}
