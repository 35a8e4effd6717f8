import { events } from './api.js';

/** Over HTTP/1.1 a browser has six connections to a host for all its tabs, and each stream holds one. */
const MOST_STREAMS = 2;

/** Returns a function that follows the first of the named maintenances, and hangs up on the others. */
export function streams(hear) {
  const open = new Map();

  async function read(name) {
    const connection = new AbortController();
    open.set(name, connection);
    try {
      for await (const { type, data } of events(`maintenances/${name}/events`, connection.signal)) {
        hear(name, type === 'deleted' ? null : data);
      }
    } catch {
      // The polled list fills the gap, reports the cause, and has the stream opened again.
    }
    if (open.get(name) === connection) open.delete(name);
  }

  return (names) => {
    const wanted = names.slice(0, MOST_STREAMS);
    for (const [name, connection] of open) {
      if (wanted.includes(name)) continue;
      connection.abort();
      open.delete(name);
    }
    wanted.filter((name) => !open.has(name)).forEach(read);
  };
}
