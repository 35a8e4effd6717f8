package dev.careen.plan.scheduler.resources;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Table;
import java.util.HashMap;
import java.util.Map;

/** Works out each node's {@link NodeResources}, and again only when the node or its pods have changed. It serves one thread. */
public final class NodeResourcesCache {
    private record Known(Node node, Map<String, Pod> residents, NodeResources room) {}

    /** Outlives a request, so that a plan adds up only the nodes that changed since the last. */
    private static final LoadingCache<Map<String, Pod>, ResourceRequests> USED =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(NodeResourcesCache::usedBy);

    private final Map<String, Known> byNode = new HashMap<>();

    @SuppressWarnings("ReferenceEquality")
    public // What has not changed is the same instance, and equals would read all of it.
    NodeResources on(Node node, Table<Pod> pods) {
        Map<String, Pod> residents = pods.group(Pod.BY_NODE, node.name());
        Known known = byNode.get(node.name());
        if (known == null || known.node != node || known.residents != residents) {
            known = new Known(
                    node, residents, new NodeResources(ResourceRequests.allocatable(node), USED.get(residents)));
            byNode.put(node.name(), known);
        }
        return known.room;
    }

    private static ResourceRequests usedBy(Map<String, Pod> residents) {
        ResourceRequests used = ResourceRequests.NONE;
        for (Pod pod : residents.values()) {
            if (!pod.isTerminal()) {
                used = used.plus(ResourceRequests.of(pod));
            }
        }
        return used;
    }
}
