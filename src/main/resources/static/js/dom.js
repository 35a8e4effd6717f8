// All content reaches the document through here, as text nodes and attributes, so nothing is ever parsed as markup.

const PROPERTIES = ['key', 'checked', 'onclick', 'onchange'];
const SVG_TAGS = ['svg', 'rect'];

export const byId = (id) => document.getElementById(id);

/** Builds an element: h('p.quiet', { title }, 'text'). A `key` tells it from its siblings when it is shown again. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = SVG_TAGS.includes(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  if (classes.length > 0) element.className = classes.join(' ');
  for (const [name, value] of Object.entries(attributes)) {
    if (PROPERTIES.includes(name)) element[name] = value;
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...nodesOf(children));
  return element;
}

/** Gives `parent` these children. Elements that are there already stay, so focus and clicks survive an update. */
export function show(parent, ...children) {
  const present = identify([...parent.childNodes]);
  const next = [...identify(nodesOf(children))].map(([identity, wanted]) => {
    const kept = present.get(identity);
    present.delete(identity);
    return kept ? update(kept, wanted) : wanted;
  });
  present.forEach((node) => node.remove());
  let cursor = parent.firstChild;
  for (const node of next) {
    if (node === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

/** For screen readers. */
export function announce(text) {
  byId('announcer').textContent = text;
}

function nodesOf(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== '')
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

function identify(nodes) {
  const seen = new Map();
  return new Map(nodes.map((node) => {
    const likeness = `${node.nodeName} ${node.key ?? node.classList}`;
    seen.set(likeness, (seen.get(likeness) ?? 0) + 1);
    return [`${likeness} ${seen.get(likeness)}`, node];
  }));
}

function update(kept, wanted) {
  if (kept instanceof Text) {
    if (kept.data !== wanted.data) kept.data = wanted.data;
    return kept;
  }
  if (!kept.isEqualNode(wanted)) copyAttributes(kept, wanted);
  for (const name of PROPERTIES) {
    if (kept[name] !== wanted[name]) kept[name] = wanted[name];
  }
  if (kept.firstChild || wanted.firstChild) show(kept, [...wanted.childNodes]);
  return kept;
}

function copyAttributes(kept, wanted) {
  for (const name of new Set([...kept.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    // Whether a <details> is open is the reader's choice.
    if (name === 'open' || value === kept.getAttribute(name)) continue;
    if (value === null) kept.removeAttribute(name);
    else kept.setAttribute(name, value);
  }
}
