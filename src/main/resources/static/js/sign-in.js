import { call, hasToken, useToken, whenUnauthenticated } from './api.js';
import { byId, show } from './dom.js';
import { setPaused } from './poll.js';
import { problemView } from './widgets.js';

/** Asks for a token whenever the API answers 401, which with careen.auth=none is never. */
export async function mountSignIn() {
  whenUnauthenticated((problem) => {
    show(byId('sign-in-problem'), hasToken() && problemView(problem));
    setAsking(true);
    byId('token').focus();
  });
  byId('sign-in').onsubmit = (event) => {
    event.preventDefault();
    useToken(byId('token').value.trim());
    byId('token').value = '';
    enter();
  };
  // A reload also forgets all that the token was shown.
  byId('sign-out').onclick = () => location.reload();
  await enter();
}

/** Any refusal other than 401 is for each section to report. */
async function enter() {
  const answer = await call('GET', 'nodes?limit=1').catch((problem) => problem);
  if (answer.status !== 401) setAsking(false);
}

function setAsking(asking) {
  if (asking) byId('confirm').close();
  byId('sign-in').hidden = !asking;
  byId('sign-out').hidden = asking || !hasToken();
  document.querySelector('main').hidden = asking;
  setPaused(asking);
}
