package dev.careen.benchmark.cluster;

import java.util.HashSet;
import java.util.Set;

/** A node of a {@link ProductionCluster}, with the room that its pods have left. */
final class Host {
    final String name;
    final String zone;
    final Pool pool;
    final Set<Integer> ports = new HashSet<>();
    int freeMillicores = Pool.MILLICORES;

    Host(int number, Pool pool) {
        this.name = "node-" + number;
        this.zone = "zone-" + number % 3;
        this.pool = pool;
    }
}
