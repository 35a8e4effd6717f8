package dev.careen.maintenance;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import dev.careen.maintenance.eviction.Evictions;
import dev.careen.maintenance.model.NodePhase;
import dev.careen.plan.surge.SurgeRules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes the marks that bear a maintenance's name agree with its progress. With no progress, it removes them all. */
final class Sweeper {
    /** Keeps a pass short while a large pool is marked or unmarked. */
    private static final int MOST_NODES_IN_A_PASS = 200;

    private final String maintenance;
    private final Crew crew;
    private final ClusterView view;

    Sweeper(String maintenance, Crew crew) {
        this.maintenance = maintenance;
        this.crew = crew;
        this.view = crew.bench().view();
    }

    /** Returns whether it did all there was to do. A node that is not in {@code wanted} should bear no mark. */
    boolean settleNodes(Map<String, NodePhase> wanted, Predicate<NodePhase> concerned) {
        Table<Node> nodes = view.snapshot().of(Node.KIND);
        Function<Node, NodePhase> phase = node -> wanted.getOrDefault(node.name(), NodePhase.Released);
        List<Node> unsettled = Stream.concat(
                        nodes.group(Node.BY_MAINTENANCE, maintenance).keySet().stream(), wanted.keySet().stream())
                .distinct()
                .flatMap(name -> nodes.find(name).stream())
                .filter(node ->
                        concerned.test(phase.apply(node)) && !crew.marker().isSettled(node, phase.apply(node)))
                .limit(MOST_NODES_IN_A_PASS)
                .toList();
        crew.bench().parallel().forEach(unsettled, node -> crew.marker().settle(node, phase.apply(node)));
        return unsettled.size() < MOST_NODES_IN_A_PASS;
    }

    /** Reads the node live, as the view may not show a hold whose answer was lost. Empty if the node is gone. */
    Optional<Node> letGo(String name) {
        Optional<Node> node = crew.marker().read(name);
        node.ifPresent(found -> crew.marker().settle(found, NodePhase.Released));
        return node;
    }

    /** Gives back to their owners the marked pods that are not on these nodes. Returns whether all that can be are back. */
    boolean settlePods(Set<String> draining) {
        Snapshot cluster = view.snapshot();
        Evictions evictions = crew.bench().evictions();
        List<Pod> strays = cluster.of(Pod.KIND).by(Pod.BY_MAINTENANCE, maintenance).stream()
                .filter(pod -> !draining.contains(pod.node()) && !pod.meta().isTerminating())
                .toList();
        Predicate<Pod> abandoned = pod -> pod.surge() != null
                && pod.meta().controller() == null
                && SurgeRules.isAbandoned(pod, pod.surge(), cluster);
        evictions.send(strays.stream().filter(abandoned).toList(), cluster, crew.cleanUpOrder());
        // Taken back during its eviction, a pod would make its ReplicaSet delete the replacement as well.
        List<Boolean> returned = crew.bench()
                .parallel()
                .map(
                        strays.stream().filter(abandoned.negate()).toList(),
                        pod -> !evictions.isUnderWay(pod) && unmark(pod));
        return !returned.contains(false);
    }

    /** One pod that refuses must not keep the nodes cordoned. */
    private boolean unmark(Pod pod) {
        try {
            crew.marker().unmark(pod);
            return true;
        } catch (ApiFailure failure) {
            crew.complain(failure);
            return false;
        }
    }
}
