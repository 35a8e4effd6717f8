import { text } from './api.js';
import { copyableView } from './curl.js';
import { byId, h, show } from './dom.js';
import { localTimes } from './text.js';
import { empty, problemView } from './widgets.js';

let latest;

/** Shows a maintenance's report as the route writes it for people. */
export async function showReport(name) {
  const asked = (latest = {});
  show(byId('report-title'), `Report of ${name}`);
  show(byId('report-text'), empty('Loading…'));
  show(byId('report-command'), copyableView('report-curl', { path: `maintenances/${name}/report`, accept: 'text/plain' }));
  byId('report-close').onclick = () => byId('report').close();
  byId('report').showModal();
  const view = await text(`maintenances/${name}/report`).then((report) => h('pre', { tabindex: 0 }, localTimes(report)), problemView);
  if (asked === latest) show(byId('report-text'), view);
}
