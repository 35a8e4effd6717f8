import { byId, h } from './dom.js';
import { mountList } from './polled-list.js';
import { count, keyOf, time } from './text.js';
import { badge } from './widgets.js';

const SOON_MS = 30 * 24 * 3600 * 1000;
const GRAVITY = { good: 0, unknown: 1, warn: 2, bad: 3 };

export const mountWebhooks = () => mountList(byId('webhook-list'), {
  path: () => 'admission/webhooks',
  whenEmpty: 'There is no admission webhook.',
  gravity: (webhook) => Math.max(GRAVITY[stateOf(webhook)[0]], GRAVITY[expiryOf(webhook)?.[0]] ?? 0) + (webhook.backends?.length === 0 ? 0.5 : 0),
  itemView: webhookView,
});

function webhookView(webhook) {
  const { configuration, name, type, failurePolicy, service, url, backends, unreachable, caExpiry } = webhook;
  const failsClosed = failurePolicy === 'Fail';
  return h('article.webhook', { key: `${type} ${configuration} ${name}` },
    h('header', {}, h('h3', {}, name), badge(...stateOf(webhook))),
    unreachable && h('p', {}, unreachable),
    h('dl', {},
      entry('Type', `${type}, fails ${failsClosed ? 'closed' : 'open'}`),
      entry('Part of', configuration),
      entry('Calls', service ? `Service ${keyOf(service)}` : url),
      backends?.length > 0 && entry('Backends', backends.map(({ pod, node, address }) =>
        h('div', {}, pod || address || 'An endpoint', node && h('span.quiet', {}, ` on ${node}`)))),
      caExpiry && entry('CA expires', time(caExpiry), ' ', expiryOf(webhook) && badge(...expiryOf(webhook)))));
}

const entry = (term, ...description) => [h('dt', {}, term), h('dd', {}, description)];

/** A badge's tone and text. */
function stateOf({ backends, failurePolicy }) {
  if (backends == null) return ['unknown', 'Backends unknown'];
  if (backends.length === 0) return [failurePolicy === 'Fail' ? 'bad' : 'warn', 'No ready backend'];
  const together = backends.every(({ node }) => node && node === backends[0].node);
  return [together ? 'warn' : 'good', count(backends.length, 'backend') + (together ? ', one node' : '')];
}

function expiryOf({ caExpiry }) {
  const left = Date.parse(caExpiry) - Date.now();
  return left < 0 ? ['bad', 'Expired'] : left < SOON_MS ? ['warn', 'Soon'] : null;
}
