import { list } from './api.js';
import { show } from './dom.js';
import { poll } from './poll.js';
import { isForbidden, listView, shortener } from './widgets.js';

/** Keeps `container` showing the list at `path()`, the greatest `gravity` first. Returns a function that asks for it again. */
export function mountList(container, { path, whenEmpty, whenForbidden, gravity, itemView }) {
  const state = { items: null, problem: null };
  const shorten = shortener(draw);
  let asked;

  function draw() {
    show(container, isForbidden(state.problem) && whenForbidden?.(), listView(state, whenEmpty, (items) => shorten('', items, 6, (first) => first.map(itemView))));
  }

  draw();
  return poll(15, async () => {
    if (asked !== path()) state.items = null;
    asked = path();
    state.items = (await list(asked)).sort((a, b) => gravity(b) - gravity(a));
  }, (problem) => {
    state.problem = problem;
    if (isForbidden(problem)) state.items = null;
    draw();
  });
}
