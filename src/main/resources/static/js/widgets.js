import { h } from './dom.js';
import { localTimes, number } from './text.js';

/** Each tone has a sign as well as a colour. */
export const TONES = { SAFE: 'good', RISKY: 'warn', BLOCKED: 'bad' };

export const badge = (tone, text) => h('span.badge', { 'data-tone': tone }, text);

export const button = (text, onclick, attributes = {}) => h('button', { type: 'button', onclick, ...attributes }, text);

export const empty = (text) => h('p.empty', {}, text);

export const warning = (text) => h('p.problem', { 'data-tone': 'warn' }, text);

export const isForbidden = (problem) => problem?.status === 403;

/** `stale` says that what follows it is left from an earlier answer. */
export function problemView(problem, stale = false) {
  return problem && h('p.problem', { role: 'alert', 'data-tone': isForbidden(problem) ? 'none' : 'bad' },
    localTimes(problem.message),
    stale && ' What is shown may be out of date.',
    problem.code && [' ', h('code', {}, problem.code)]);
}

/** The body of a section that shows a list; `items` is null until one has come. */
export function listView({ items, problem }, whenEmpty, view) {
  if (items === null) return problemView(problem) ?? empty('Loading…');
  return [problemView(problem, true), items.length === 0 ? empty(whenEmpty) : view(items)];
}

/** Returns a function that shows the start of a long list, with a button for more. */
export function shortener(redraw) {
  const lengths = new Map();
  return (key, items, step, view) => {
    const length = lengths.get(key) ?? step;
    const extend = () => {
      lengths.set(key, length * 4);
      redraw();
    };
    const rest = items.length - length;
    return [view(items.slice(0, length)), rest > 0 && button(`Show more (${number(rest)} left)`, extend, { class: 'more' })];
  };
}
