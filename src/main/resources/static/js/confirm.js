import { byId, h, show } from './dom.js';
import { problemView } from './widgets.js';

/** Asks before `act` runs. If that fails, the dialog stays and shows why; otherwise `then` gets its result. */
export function confirmAction({ title, lines, label, act, then }) {
  const dialog = byId('confirm');
  const [yes, no] = [byId('confirm-yes'), byId('confirm-no')];
  const setBusy = (busy) => {
    yes.disabled = no.disabled = busy;
    dialog.oncancel = () => !busy;
  };
  show(byId('confirm-title'), title);
  show(byId('confirm-text'), lines.filter(Boolean).map((line) => h('p', {}, line)));
  show(byId('confirm-problem'));
  show(yes, label);
  no.onclick = () => dialog.close();
  yes.onclick = () => {
    setBusy(true);
    act().finally(() => setBusy(false)).then((result) => {
      dialog.close();
      then(result);
    }, (problem) => {
      show(byId('confirm-problem'), problemView(problem));
      no.focus();
    });
  };
  dialog.showModal();
}
