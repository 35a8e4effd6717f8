package dev.careen.plan.cache;

import dev.careen.drain.scheduler.filter.PodTopologySpread;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.TopologySpreadConstraint;
import dev.careen.kube.snapshot.Change;
import dev.careen.kube.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes that have changed in a way that the drain of another node could notice. */
final class ChangedNodes {
    private final Snapshot cluster;
    private final List<Change<Node>> changes = new ArrayList<>();
    private final Set<String> names = new HashSet<>();
    private boolean imagesChanged;

    ChangedNodes(Snapshot after) {
        this.cluster = after;
    }

    /** Most changes are to a node's annotations, or to conditions that only its own drain reads. */
    static boolean mattersToOthers(Change<Node> change) {
        Node old = change.old();
        Node now = change.next();
        return old == null
                || now == null
                || !old.meta().labels().equals(now.meta().labels())
                || !old.taints().equals(now.taints())
                || !old.allocatable().equals(now.allocatable())
                || !old.heldBy().equals(now.heldBy())
                || old.cordoned() != now.cordoned()
                || old.isReady() != now.isReady();
    }

    void add(Change<Node> change) {
        changes.add(change);
        names.add(change.key());
    }

    /** For every node that has a new version, since new images alone are no change otherwise. Null is none. */
    void compareImages(@Nullable Node old, @Nullable Node now) {
        imagesChanged |= old == null || now == null || !old.images().equals(now.images());
    }

    boolean imagesChanged() {
        return imagesChanged;
    }

    Stream<Node> asTheyWere() {
        return changes.stream().flatMap(change -> Stream.ofNullable(change.old()));
    }

    int size() {
        return changes.size();
    }

    /** Whether one of the pod's spreads may have gained or lost a domain. */
    boolean mayChangeDomainsOf(Pod pod) {
        for (TopologySpreadConstraint spread : pod.spec().placement().spread()) {
            for (Change<Node> change : changes) {
                Optional<String> left = domainOf(change.old(), spread, pod);
                Optional<String> joined = domainOf(change.next(), spread, pod);
                if (!left.equals(joined)
                        && !Stream.concat(left.stream(), joined.stream())
                                .allMatch(domain -> isSteady(domain, spread, pod))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static Optional<String> domainOf(@Nullable Node node, TopologySpreadConstraint spread, Pod pod) {
        return node == null ? Optional.empty() : PodTopologySpread.domainOf(node, spread, pod);
    }

    /** It takes two open nodes that have not changed, since one of them may be the node that is drained. */
    private boolean isSteady(String domain, TopologySpreadConstraint spread, Pod pod) {
        return PodTopologySpread.domainsOf(spread, pod, cluster).getOrDefault(domain, List.of()).stream()
                        .filter(node -> !node.cordoned() && !names.contains(node.name()))
                        .limit(2)
                        .count()
                == 2;
    }
}
