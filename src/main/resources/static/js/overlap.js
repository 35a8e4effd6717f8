import { some } from './text.js';

/** A sentence for each maintenance, other than `except`, that is still to drain one of these nodes. */
export function queuedElsewhere(names, maintenances, except) {
  const wanted = new Set(names);
  return maintenances.filter((each) => each.name !== except && !each.cancelled).flatMap(({ name, nodes }) => {
    const shared = nodes.filter((node) => node.phase === 'Queued' && wanted.has(node.name)).map((node) => node.name);
    return shared.length > 0 ? `Maintenance ${name} has queued ${some(shared)}, and will cordon and drain ${shared.length === 1 ? 'it' : 'them'} again. `
      + 'Release a node there to skip it.' : [];
  });
}
