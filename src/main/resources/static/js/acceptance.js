import { words } from './text.js';

const BUDGET_CODES = ['BUDGET_NEVER_ALLOWS', 'BUDGET_EXHAUSTED', 'BUDGET_OVERLAP'];

export const onlyWaits = (code) => BUDGET_CODES.includes(code);

export const ONLY_WAITS = 'Accepting a budget only waits for it. The drain does not finish until the budget allows the eviction, '
  + 'and the node fails at its timeout.';

/** What a spec accepts, in words; empty if nothing. */
export function acceptedIn({ accept = [], exceptions = [] }) {
  const named = (code) => words(code).toLowerCase() + (onlyWaits(code) ? ' (only waits)' : '');
  return [
    ...accept.map(named),
    ...exceptions.map(({ code, namespace, workload }) => `${named(code)} ${workload ? `for ${namespace}/${workload}` : `in ${namespace}`}`),
  ].join(', ');
}

export const waitsForBudget = ({ accept = [], exceptions = [] }) => [...accept, ...exceptions.map(({ code }) => code)].some(onlyWaits);

/** A queued node's wait begins with the code when a finding blocks it. */
export function blockerOf({ subject, message }) {
  const [, code, text] = /^([A-Z][A-Z_]+): (.*)/s.exec(message) ?? [];
  return code && { code, text, subject };
}
