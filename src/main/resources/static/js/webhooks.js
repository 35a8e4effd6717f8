import { byId, h } from './dom.js';
import { mountList } from './polled-list.js';
import { count, keyOf, time } from './text.js';
import { badge } from './widgets.js';

const SOON_MS = 30 * 24 * 3600 * 1000;

export const mountWebhooks = () => mountList(byId('webhook-list'), {
  path: () => 'admission/webhooks',
  whenEmpty: 'There is no admission webhook.',
  itemView: webhookView,
});

function webhookView({ configuration, name, type, failurePolicy, service, url, backends, caExpiry }) {
  const failsClosed = failurePolicy === 'Fail';
  return h('article.webhook', { key: `${type} ${configuration} ${name}` },
    h('header', {}, h('h3', {}, name), backendsBadge(backends, failsClosed)),
    h('dl', {},
      entry('Type', `${type}, fails ${failsClosed ? 'closed' : 'open'}`),
      entry('Part of', configuration),
      entry('Calls', service ? `Service ${keyOf(service)}` : url),
      backends?.length > 0 && entry('Backends', backends.map(({ pod, node }) =>
        h('div', {}, pod || 'An endpoint', node && h('span.quiet', {}, ` on ${node}`)))),
      caExpiry && entry('CA expires', time(caExpiry), ' ', expiryBadge(new Date(caExpiry) - Date.now()))));
}

const entry = (term, ...description) => [h('dt', {}, term), h('dd', {}, description)];

function backendsBadge(backends, failsClosed) {
  if (backends == null) return badge('unknown', 'Backends unknown');
  if (backends.length === 0) return badge(failsClosed ? 'bad' : 'warn', 'No ready backend');
  const together = backends.every(({ node }) => node && node === backends[0].node);
  return badge(together ? 'warn' : 'good', count(backends.length, 'backend') + (together ? ', one node' : ''));
}

function expiryBadge(left) {
  return left < SOON_MS && (left < 0 ? badge('bad', 'Expired') : badge('warn', 'Soon'));
}
