package dev.careen.drain.scheduler.resources;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Change;
import dev.careen.kube.snapshot.Changes;
import dev.careen.kube.snapshot.Table;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out each node's {@link NodeResources}, and then follows the changes to its pods. It serves one thread. */
public final class NodeResourcesCache {

    /** {@code lowestPriority} may be that of a pod that has since left. */
    private static final class Usage {
        private ResourceRequests used = ResourceRequests.NONE;
        private int lowestPriority = Integer.MAX_VALUE;

        static Usage of(Collection<Pod> residents) {
            var usage = new Usage();
            residents.forEach(pod -> usage.change(null, pod));
            return usage;
        }

        Usage copy() {
            var copy = new Usage();
            copy.used = used;
            copy.lowestPriority = lowestPriority;
            return copy;
        }

        void change(@Nullable Pod gone, @Nullable Pod come) {
            if (gone != null && !gone.isTerminal()) {
                used = used.minus(ResourceRequests.of(gone));
            }
            if (come != null && !come.isTerminal()) {
                used = used.plus(ResourceRequests.of(come));
                lowestPriority = Math.min(lowestPriority, come.spec().priority());
            }
        }
    }

    private static final class Known {
        private final Node node;
        private final Usage usage;
        private List<Pod> residents;

        /** The round in which it was last brought up to date. */
        private long round;

        private NodeResources room;

        Known(Node node, Table<Pod> pods) {
            this.node = node;
            this.residents = pods.by(Pod.BY_NODE, node.name());
            this.usage = USAGE.get(residents).copy();
            this.room = new NodeResources(ResourceRequests.allocatable(node), usage.used);
        }

        @SuppressWarnings(
                "ReferenceEquality") // What has not changed is the same instance, and equals would read all of it.
        void follow(Table<Pod> later) {
            List<Pod> now = later.by(Pod.BY_NODE, node.name());
            if (now != residents) {
                Changes.between(residents, now, usage::change);
                settle(now);
            }
        }

        void settle(List<Pod> now) {
            residents = now;
            room = new NodeResources(room.allocatable(), usage.used);
        }
    }

    /** Outlives a request, so that a plan adds up only the nodes that changed since the last. */
    private static final LoadingCache<List<Pod>, Usage> USAGE =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(Usage::of);

    private final Map<String, Known> byNode = new HashMap<>();
    private Table<Pod> latest = Table.empty(Pod.KIND);

    /** A new round begins where the pods have changed in an unknown way, and each node is then looked at again. */
    private long round = 1;

    public NodeResources on(Node node, Table<Pod> pods) {
        return known(node, pods).room;
    }

    /** False if the pod's requests would not fit even with every pod of a lower priority gone. */
    public boolean mayFitByPreemption(Pod pod, Node node, Table<Pod> pods) {
        Known known = known(node, pods);
        int priority = pod.spec().priority();
        if (known.usage.lowestPriority >= priority) {
            return false;
        }
        Usage kept = Usage.of(known.residents.stream()
                .filter(other -> other.spec().priority() >= priority)
                .toList());
        return new NodeResources(known.room.allocatable(), kept.used).lacking(ResourceRequests.of(pod)) == null;
    }

    @SuppressWarnings("ReferenceEquality")
    private Known known(Node node, Table<Pod> pods) {
        if (pods != latest) {
            moveOn(pods);
        }
        Known known = byNode.get(node.name());
        if (known == null || known.node != node) {
            known = new Known(node, pods);
            byNode.put(node.name(), known);
        } else if (known.round != round) {
            known.follow(pods);
        }
        known.round = round;
        return known;
    }

    /** A simulation mostly takes one step between two searches, and the table then says what has changed. */
    private void moveOn(Table<Pod> pods) {
        Optional<List<Change<Pod>>> step = pods.stepSince(latest);
        round += step.isPresent() ? 0 : 1;
        for (Change<Pod> change : step.orElse(List.of())) {
            apply(change.old(), null, pods);
            apply(null, change.next(), pods);
        }
        latest = pods;
    }

    private void apply(@Nullable Pod gone, @Nullable Pod come, Table<Pod> pods) {
        Pod pod = gone != null ? gone : come;
        Known known = pod == null ? null : byNode.get(pod.node());
        if (known != null && known.round == round) {
            known.usage.change(gone, come);
            known.settle(pods.by(Pod.BY_NODE, known.node.name()));
        }
    }
}
