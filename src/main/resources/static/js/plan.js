import { call } from './api.js';
import { confirmAction } from './confirm.js';
import { copy, curlOf } from './curl.js';
import { announce, byId, show } from './dom.js';
import { canStart, consequencesOf, planView, summaryOf } from './plan-view.js';
import { poll } from './poll.js';
import { count, some } from './text.js';
import { empty, problemView, shortener } from './widgets.js';

const TYPING_PAUSE_MS = 150;

/** The plan of the chosen nodes, and the request that would carry it out. */
export function mountPlan({ onStart, onClear }) {
  /** By code, the severity that it had. */
  const accepted = new Map();
  const shorten = shortener(draw);
  let nodes = [];
  let answer = null;
  let inFlight = new AbortController();
  let timer;
  const refresh = poll(15, load, () => {});

  /** What the plan depends on. */
  function terms() {
    const limit = byId('max-unavailable').value.trim();
    return {
      nodes,
      surge: byId('surge').checked || undefined,
      accept: accepted.size > 0 ? [...accepted.keys()].sort() : undefined,
      maxUnavailable: /^\d+$/.test(limit) ? Number(limit) : limit || undefined,
    };
  }

  function request() {
    const typed = (id) => byId(id).value.trim() || undefined;
    return { name: typed('name'), ...terms(), reason: typed('reason'), runbook: typed('runbook') };
  }

  /** Only a plan of the very terms on the screen may be started. */
  const isCurrent = () => answer?.question === JSON.stringify(terms());

  async function load() {
    if (nodes.length === 0) return;
    const body = terms();
    const { signal } = (inFlight = new AbortController());
    const outcome = await call('POST', 'plans', { body, signal }).then((plan) => ({ plan }), (problem) => ({ problem }));
    if (signal.aborted) return;
    if (outcome.plan && !isCurrent()) announce(summaryOf(outcome.plan, accepted));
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
    replan();
  }

  function draw() {
    byId('no-plan').hidden = nodes.length > 0;
    byId('request').hidden = byId('clear').hidden = nodes.length === 0;
    byId('outcome').ariaBusy = !isCurrent();
    byId('start').disabled = !(isCurrent() && answer.plan && canStart(answer.plan));
    show(byId('chosen'), some(nodes));
    show(byId('curl'), curlOf('maintenances', request()));
    show(byId('outcome'), answer?.plan
      ? planView(answer.plan, { accepted, onAccept, shorten })
      : problemView(answer?.problem) ?? empty('Planning…'));
  }

  byId('request').onsubmit = (event) => {
    event.preventDefault();
    const body = request();
    confirmAction({
      title: `Drain ${nodes.length === 1 ? nodes[0] : count(nodes.length, 'node')}?`,
      lines: [...consequencesOf(answer.plan, accepted),
        body.runbook && `The runbook ${body.runbook} then runs on each node, and returns it to service.`],
      label: 'Start maintenance',
      act: () => call('POST', 'maintenances', { body }).finally(refresh),
      then: onStart,
    });
  };
  byId('request').addEventListener('input', () => show(byId('copied')));
  byId('surge').oninput = byId('max-unavailable').oninput = replan;
  byId('name').oninput = byId('reason').oninput = byId('runbook').oninput = draw;
  byId('copy').onclick = async () => show(byId('copied'), await copy(byId('curl')));
  byId('clear').onclick = () => {
    onClear();
    byId('filter').focus();
  };

  return {
    refresh,
    choose(names) {
      nodes = names;
      if (nodes.length === 0) {
        // What was accepted for some nodes must not pass unseen to the next.
        accepted.clear();
        answer = null;
        byId('request').reset();
      }
      show(byId('copied'));
      replan();
    },
  };
}
