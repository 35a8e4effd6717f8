import { list } from './api.js';
import { confirmAction } from './confirm.js';
import { announce, byId, show } from './dom.js';
import { maintenanceView } from './maintenance-view.js';
import { poll } from './poll.js';
import { showReport } from './report.js';
import * as steering from './steering.js';
import { mountTimeline } from './timeline.js';
import { isForbidden, listView, shortener } from './widgets.js';

/** Every maintenance. It is polled: an event stream would hold one of the six connections that all of a browser's tabs share. */
export function mountMaintenances({ onPhase }) {
  const shorten = shortener(draw);
  const showTimeline = mountTimeline((name) => byName?.get(name));
  /** What was heard since the list in flight was asked for, and so is newer than it. */
  let news = new Map();
  let byName = null;
  let problem = null;
  let phases;

  const refresh = poll(() => (all().some((each) => each.phase === 'Running' || each.cancelled) ? 1 : 3), async () => {
    news = new Map();
    const items = await list('maintenances');
    byName = new Map([...items.map((item) => [item.name, item]), ...news]);
  }, (failure) => {
    problem = failure;
    if (isForbidden(problem)) byName = null;
    draw();
  });

  const isOver = (maintenance) => maintenance.phase === 'Completed';
  const all = () => [...(byName?.values() ?? [])]
    .sort((a, b) => isOver(a) - isOver(b) || b.createdAt.localeCompare(a.createdAt));

  function hear(name, maintenance) {
    news.set(name, maintenance);
    (byName ??= new Map()).set(name, maintenance);
    draw();
  }

  function ask(question) {
    confirmAction({
      ...question,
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
      onSteer: (verb, maintenance, part) => ask(steering[verb](maintenance, part, all())),
      onReport: showReport,
      onTimeline: showTimeline,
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

  draw();

  return {
    all,
    reveal(maintenance) {
      hear(maintenance.name, maintenance);
      refresh();
      byId('maintenances').focus();
    },
  };
}
