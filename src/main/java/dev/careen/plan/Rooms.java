package dev.careen.plan;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.view.Table;
import java.util.HashMap;
import java.util.Map;

/** Works out each node's {@link Room}, and again only when the node or its pods have changed. It serves one thread. */
final class Rooms {
    private record Known(Node node, Map<String, Pod> residents, Room room) {}

    /** Outlives a request, so that a plan adds up only the nodes that changed since the last. */
    private static final LoadingCache<Map<String, Pod>, Demand> USED =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(Rooms::usedBy);

    private final Map<String, Known> byNode = new HashMap<>();

    @SuppressWarnings(
            "ReferenceEquality") // What has not changed is the same instance, and equals would read all of it.
    Room on(Node node, Table<Pod> pods) {
        Map<String, Pod> residents = pods.group(Pod.BY_NODE, node.name());
        Known known = byNode.get(node.name());
        if (known == null || known.node != node || known.residents != residents) {
            known = new Known(node, residents, new Room(Demand.allocatable(node), USED.get(residents)));
            byNode.put(node.name(), known);
        }
        return known.room;
    }

    private static Demand usedBy(Map<String, Pod> residents) {
        Demand used = Demand.NONE;
        for (Pod pod : residents.values()) {
            if (!pod.isTerminal()) {
                used = used.plus(Demand.of(pod));
            }
        }
        return used;
    }
}
