import { byId, h } from './dom.js';
import { button } from './widgets.js';

/** Says something that belongs to no section, until the reader dismisses it. */
export function notify(tone, text) {
  const notice = h('p.problem', { 'data-tone': tone }, text, ' ', button('Dismiss', () => notice.remove(), { class: 'link' }));
  byId('notices').append(notice);
}
