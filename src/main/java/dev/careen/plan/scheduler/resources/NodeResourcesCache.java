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
    private record Usage(ResourceRequests used, int lowestPriority) {}

    private record Known(
            Node node, Table<Pod> pods, Map<String, Pod> residents, NodeResources room, int lowestPriority) {}

    /** Outlives a request, so that a plan adds up only the nodes that changed since the last. */
    private static final LoadingCache<Map<String, Pod>, Usage> USAGE = Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .build(residents -> usage(residents, Long.MIN_VALUE));

    private final Map<String, Known> byNode = new HashMap<>();

    public NodeResources on(Node node, Table<Pod> pods) {
        return known(node, pods).room;
    }

    /** Whether the node has pods of a lower priority, without which the pod's requests would fit. */
    public boolean fitsByPreemption(Pod pod, Node node, Table<Pod> pods) {
        Known known = known(node, pods);
        int priority = pod.spec().priority();
        return known.lowestPriority < priority
                && new NodeResources(known.room.allocatable(), usage(known.residents, priority).used)
                                .lacking(ResourceRequests.of(pod))
                        == null;
    }

    @SuppressWarnings(
            "ReferenceEquality") // What has not changed is the same instance, and equals would read all of it.
    private Known known(Node node, Table<Pod> pods) {
        Known known = byNode.get(node.name());
        if (known != null && known.node == node && known.pods == pods) {
            return known;
        }
        Map<String, Pod> residents = pods.group(Pod.BY_NODE, node.name());
        if (known != null && known.node == node && known.residents == residents) {
            known = new Known(node, pods, residents, known.room, known.lowestPriority);
        } else {
            Usage usage = USAGE.get(residents);
            known = new Known(
                    node,
                    pods,
                    residents,
                    new NodeResources(ResourceRequests.allocatable(node), usage.used),
                    usage.lowestPriority);
        }
        byNode.put(node.name(), known);
        return known;
    }

    private static Usage usage(Map<String, Pod> residents, long fromPriority) {
        ResourceRequests used = ResourceRequests.NONE;
        int lowest = Integer.MAX_VALUE;
        for (Pod pod : residents.values()) {
            if (!pod.isTerminal() && pod.spec().priority() >= fromPriority) {
                used = used.plus(ResourceRequests.of(pod));
                lowest = Math.min(lowest, pod.spec().priority());
            }
        }
        return new Usage(used, lowest);
    }
}
