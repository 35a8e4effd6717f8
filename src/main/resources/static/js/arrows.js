/** Makes each grid of `selector` siblings one tab stop, inside which the arrow keys, Home and End move. */
export function moveFocusByArrows(container, selector) {
  container.addEventListener('keydown', (event) => {
    if (!event.target.matches(selector) || event.altKey || event.ctrlKey || event.metaKey) return;
    const grid = event.target.parentElement;
    const cells = [...grid.children];
    const at = cells.indexOf(event.target);
    const columns = getComputedStyle(grid).gridTemplateColumns.split(' ').length;
    const to = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      ArrowUp: at - columns,
      ArrowDown: at + columns,
      Home: 0,
      End: cells.length - 1,
    }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    cells[to]?.focus();
  });
  container.addEventListener('focusin', ({ target }) => {
    if (!target.matches(selector)) return;
    target.parentElement.querySelector('[tabindex="0"]').tabIndex = -1;
    target.tabIndex = 0;
  });
}
