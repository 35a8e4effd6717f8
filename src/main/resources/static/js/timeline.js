import { call } from './api.js';
import { copyableView } from './curl.js';
import { byId, show } from './dom.js';
import { poll } from './poll.js';
import { timelineView } from './timeline-view.js';
import { empty, problemView, shortener } from './widgets.js';

/** Returns a function that opens a maintenance's timeline, which then follows it. `named` gives its present state. */
export function mountTimeline(named) {
  const dialog = byId('timeline');
  const shorten = shortener(draw);
  let shown = null;

  const refresh = poll(2, async () => {
    const asked = shown;
    if (!dialog.open) return;
    Object.assign(asked, await call('GET', asked.path).then((report) => ({ report, problem: null }), (problem) => ({ problem })));
    draw();
  }, () => {});

  function draw() {
    const { name, report, problem } = shown;
    show(byId('timeline-body'),
      problemView(problem, Boolean(report)),
      report ? timelineView(report, named(name), shorten) : !problem && empty('Loading…'));
  }

  byId('timeline-close').onclick = () => dialog.close();
  return (name) => {
    shown = { name, path: `maintenances/${name}/report` };
    show(byId('timeline-title'), `Timeline of ${name}`);
    show(byId('timeline-command'), copyableView('timeline-curl', shown));
    draw();
    dialog.showModal();
    refresh();
  };
}
