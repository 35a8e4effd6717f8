import { byId, h } from './dom.js';
import { mountList } from './polled-list.js';
import { amountOf } from './quantity.js';
import { keyOf } from './text.js';

const NEARLY_FULL = 0.85;

/** Naming a namespace also serves a caller who may see only that one. */
export function mountQuotas() {
  const field = byId('namespace');
  const refresh = mountList(byId('quota-list'), {
    path: () => (field.value.trim() ? `namespaces/${encodeURIComponent(field.value.trim())}/quotas` : 'quotas'),
    whenEmpty: 'There is no quota.',
    itemView: quotaView,
  });
  field.oninput = refresh;
  return refresh;
}

function quotaView(quota) {
  const largest = quota.consumers.slice(0, 3).map((consumer) => consumer.name);
  return h('article.quota', { key: keyOf(quota) },
    h('h3', {}, keyOf(quota)),
    Object.entries(quota.resources).map(([resource, figures]) => barView(resource, figures)),
    largest.length > 0 && h('p.quiet', {}, `Used most by ${largest.join(', ')}`));
}

function barView(resource, { hard, used, recorded, notCounted }) {
  const differs = recorded != null && (used == null || amountOf(recorded) !== amountOf(used));
  const remark = [notCounted && `Not counted: ${notCounted}.`, differs && `Its status records ${recorded}.`].filter(Boolean).join(' ');
  return h('div.bar', { key: resource, 'data-resource': resource },
    h('span', {}, resource),
    used == null ? [h('span.figures', {}, `unknown of ${hard}`), h('span.unknown', {})] : meterView(resource, used, hard),
    remark && h('p.quiet', {}, remark));
}

function meterView(resource, used, hard) {
  const [amount, limit] = [amountOf(used), amountOf(hard)];
  const share = limit > 0 ? amount / limit : 1;
  const tone = share >= 1 ? 'bad' : share >= NEARLY_FULL ? 'warn' : 'busy';
  const state = amount > limit ? 'over' : share === 1 ? 'full' : `${Math.floor(share * 100)}%`;
  return [
    h('span.figures', {}, `${used} of ${hard} · ${state}`),
    h('progress', { role: 'meter', value: share, 'data-tone': tone, 'aria-label': resource, 'aria-valuetext': state }),
  ];
}
