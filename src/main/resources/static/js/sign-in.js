import { call, hasToken, Problem, useToken, whenUnauthenticated } from './api.js';
import { byId, show } from './dom.js';
import { setPaused } from './poll.js';
import { number } from './text.js';
import { problemView } from './widgets.js';

const EXPIRED = 'expired';

/** Servers and proxies refuse headers from about this size. */
const LONG_TOKEN = 4000;

let entered = false;

/** Asks for a token whenever the API answers 401, which with careen.auth=none is never. */
export async function mountSignIn() {
  const hasExpired = history.state === EXPIRED;
  history.replaceState(null, '');
  whenUnauthenticated(() => {
    if (!entered) return;
    // A reload forgets all that the former token was shown, and all that its user typed.
    history.replaceState(EXPIRED, '');
    location.reload();
  });
  byId('sign-in').onsubmit = (event) => {
    event.preventDefault();
    signIn(byId('token').value);
    byId('token').value = '';
  };
  byId('sign-out').onclick = () => location.reload();
  const answer = await probe();
  if (answer.status !== 401) enter(answer);
  else ask(hasExpired && new Problem(401, null, 'Your token has expired or was revoked. Sign in with a new one.'));
}

const probe = () => call('GET', 'nodes?limit=1').catch((problem) => problem);

async function signIn(pasted) {
  const token = pasted.trim().replace(/^(["'])(.*)\1$/, '$2').replace(/^(authorization:\s*)?bearer\s+/i, '');
  if (!/^[!-~]+$/.test(token)) {
    return ask(new Problem(400, null, 'A token is one word, with no spaces or accents. Paste only what kubectl create token prints.'));
  }
  useToken(token);
  const answer = await probe();
  // Any other refusal is for each section to report.
  if (![0, 400, 401, 413, 431].includes(answer.status)) return enter(answer);
  useToken('');
  ask(answer.status === 401 || token.length < LONG_TOKEN ? answer : new Problem(400, null,
    `This token has ${number(token.length)} characters, which is too long for Careen or a proxy before it. Check that you pasted `
    + 'only the token. If so, use a shorter one, or ask whoever runs Careen to raise server.max-http-request-header-size.'));
}

function ask(problem) {
  setPaused(true);
  show(byId('sign-in-problem'), problemView(problem));
  byId('sign-in').hidden = false;
  byId('token').focus();
}

function enter(answer) {
  entered = true;
  byId('sign-in').hidden = true;
  byId('sign-out').hidden = !hasToken();
  byId('few-rights').hidden = answer.status !== 403;
  document.querySelector('main').hidden = false;
  setPaused(false);
}
