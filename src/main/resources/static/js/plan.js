import { call } from './api.js';
import { confirmCordon } from './cordon.js';
import { copy, curlOf } from './curl.js';
import { announce, byId, h, show } from './dom.js';
import { FIELDS } from './fields.js';
import { formOf } from './form.js';
import { queuedElsewhere } from './overlap.js';
import { canStart, planView, summaryOf } from './plan-view.js';
import { poll } from './poll.js';
import { confirmStart, nameTaken } from './start.js';
import { count, some } from './text.js';
import { empty, problemView, shortener, warning } from './widgets.js';

const TYPING_PAUSE_MS = 150;
const UNPLANNED = FIELDS.filter((field) => field.planned === false).map((field) => field.key);

/** The plan of the chosen nodes, and the request that would carry it out. */
export function mountPlan({ maintenances, onStart, onClear, onCordon, onUnknownNode }) {
  /** By code, the severity that it had. */
  const accepted = new Map();
  const shorten = shortener(draw);
  let nodes = [];
  let form;
  let answer = null;
  let askedAgain = false;
  let inFlight = new AbortController();
  let timer;
  const refresh = poll(15, load, () => {});

  function selection() {
    const labelSelector = byId('label-selector').value.trim();
    return labelSelector ? { labelSelector } : nodes.length > 0 ? { nodes } : null;
  }

  function read() {
    const { values, faulty } = form.read(({ key }, value) => {
      const namesake = key === 'name' && maintenances().find((each) => each.name === value);
      return namesake && nameTaken(namesake);
    });
    const accept = [...new Set([...accepted.keys(), ...values.accept ?? []])].sort();
    const body = { name: values.name, ...selection(), ...values, accept: accept.length > 0 ? accept : undefined };
    const terms = Object.fromEntries(Object.entries(body).filter(([key]) => !UNPLANNED.includes(key)));
    return { body, terms, faulty };
  }

  /** Only a plan of the very terms on the screen may be started. */
  const isCurrent = () => answer?.question === JSON.stringify(read().terms);

  async function load() {
    if (!selection()) return;
    const { terms: body } = read();
    const { signal } = (inFlight = new AbortController());
    const outcome = await call('POST', 'plans', { body, signal }).then((plan) => ({ plan }), (problem) => ({ problem }));
    if (signal.aborted) return;
    if (outcome.plan && !isCurrent()) announce(summaryOf(outcome.plan, accepted));
    if (outcome.problem?.status === 404) onUnknownNode();
    answer = { question: JSON.stringify(body), ...outcome };
    draw();
  }

  function replan() {
    inFlight.abort();
    clearTimeout(timer);
    timer = setTimeout(refresh, TYPING_PAUSE_MS);
    draw();
  }

  function onAccept(code, severity, accept) {
    if (accept) accepted.set(code, severity);
    else accepted.delete(code);
    askedAgain = false;
    replan();
  }

  /** What was accepted for some pods must not pass unseen to others. */
  function askAgain() {
    askedAgain ||= accepted.size > 0 || byId('accept').value !== '';
    accepted.clear();
    byId('accept').value = '';
  }

  function reset() {
    form = formOf(FIELDS);
    byId('main-fields').replaceChildren(...form.elements((field) => field.main));
    byId('more-fields').replaceChildren(...form.elements((field) => !field.main));
    accepted.clear();
    answer = null;
    askedAgain = false;
  }

  function draw() {
    const { body, faulty } = read();
    const isChosen = selection() !== null;
    const names = answer?.plan?.nodes.map((node) => node.name) ?? [];
    byId('no-plan').hidden = isChosen;
    byId('request').hidden = byId('plan-verbs').hidden = byId('to-plan').hidden = !isChosen;
    byId('outcome').ariaBusy = !isCurrent();
    byId('start').disabled = !(isCurrent() && answer.plan && canStart(answer.plan)) || faulty.length > 0;
    byId('copy').disabled = faulty.length > 0;
    if (faulty.some((field) => !field.main)) byId('more').open = true;
    show(byId('chosen'), some(body.nodes ?? names));
    show(byId('to-plan'), body.nodes ? `Plan of ${count(nodes.length, 'node')}` : 'Plan');
    show(byId('curl'), faulty.length === 0 && curlOf({ method: 'POST', path: 'maintenances', body }));
    show(byId('outcome'),
      queuedElsewhere(names, maintenances()).map(warning),
      askedAgain && h('p.quiet', {}, 'Other pods are concerned now, so what you accepted is asked again.'),
      answer?.plan ? planView(answer.plan, { accepted, onAccept, shorten }) : problemView(answer?.problem) ?? empty('Planning…'));
  }

  function clear() {
    byId('label-selector').value = '';
    onClear();
  }

  byId('request').onsubmit = (event) => {
    event.preventDefault();
    confirmStart(answer.plan, read().body, (maintenance) => {
      clear();
      onStart(maintenance);
    });
  };
  byId('plan').oninput = ({ target }) => {
    if (target.closest('#outcome')) return;
    if (target.id === 'label-selector' || target.id === 'pod-selector') askAgain();
    show(byId('copied'));
    if (isCurrent()) draw();
    else replan();
  };
  byId('copy').onclick = async () => show(byId('copied'), await copy(byId('as-curl')));
  for (const verb of ['cordon', 'uncordon']) byId(verb).onclick = () => confirmCordon(verb, selection(), maintenances(), onCordon);
  byId('clear').onclick = () => {
    clear();
    byId('filter').focus();
  };
  byId('to-plan').onclick = () => byId('plan').scrollIntoView();
  reset();

  return {
    refresh,
    choose(names) {
      const before = new Set(nodes);
      nodes = names;
      if (names.some((name) => !before.has(name))) {
        byId('label-selector').value = '';
        askAgain();
      }
      if (!selection()) reset();
      show(byId('copied'));
      replan();
      // On a narrow screen the plan lies below the map. The keyboard's focus must stay in sight, though.
      const isBelow = byId('to-plan').checkVisibility();
      if (isBelow && before.size === 0 && !document.querySelector('#map :focus-visible')) byId('plan').scrollIntoView();
    },
  };
}
