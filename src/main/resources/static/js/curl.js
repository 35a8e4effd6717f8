import { hasToken, urlOf } from './api.js';

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** The command names the token by a variable, so that it can be pasted into a ticket. */
export function curlOf(path, body) {
  return [
    `curl ${quoted(urlOf(path).href)}`,
    hasToken() && '-H "Authorization: Bearer $TOKEN"',
    "-H 'Content-Type: application/json'",
    `-d ${quoted(JSON.stringify(body))}`,
  ].filter(Boolean).join(' \\\n  ');
}

/** Copies an element's text, and says how that went. Over plain HTTP, only localhost has a clipboard. */
export async function copy(element) {
  try {
    await navigator.clipboard.writeText(element.textContent);
    return 'Copied';
  } catch {
    element.closest('details').open = true;
    element.scrollIntoView({ block: 'center' });
    getSelection().selectAllChildren(element);
    return 'Selected: copy it by hand';
  }
}
