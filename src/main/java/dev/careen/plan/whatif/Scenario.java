package dev.careen.plan.whatif;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.careen.drain.scheduler.NodeCopy;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.node.Taint;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.NodeSelection;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A what-if in one cluster, and the states that the cluster passes through.
 *
 * @param gone the nodes that go, by name
 * @param model the node that added and further nodes are like
 */
record Scenario(Snapshot cluster, WhatIfSpec.Change change, Map<String, Node> gone, Node model, int added) {
    static final Taint UNREACHABLE = new Taint("node.kubernetes.io/unreachable", "", "NoSchedule");

    private static final Comparator<Node> BY_SIZE = comparing(
                    (Node node) -> node.allocatable().get("cpu").value())
            .thenComparing(node -> node.allocatable().get("memory").value());

    static Scenario of(WhatIfSpec spec, Snapshot cluster) {
        Table<Node> nodes = cluster.known(Node.KIND);
        Map<String, Node> gone = new TreeMap<>();
        spec.validate().among(nodes).forEach(node -> gone.put(node.name(), node));
        WhatIfSpec.AddedNodes add = spec.add();
        return new Scenario(
                cluster,
                requireNonNull(spec.change()),
                gone,
                add == null
                        ? usualModel(gone, nodes, spec.change() == WhatIfSpec.Change.LOSE)
                        : NodeSelection.named(requireNonNull(add.like()), nodes),
                add == null ? 0 : add.countOrOne());
    }

    /** The largest node that goes. No node can start in a zone that is lost, so then it is the most similar one elsewhere. */
    private static Node usualModel(Map<String, Node> gone, Table<Node> nodes, boolean isLoss) {
        Node largest = Collections.max(gone.values(), BY_SIZE);
        List<Node> staying = nodes.all().stream()
                .filter(node -> node.isReady() && !gone.containsKey(node.name()))
                .toList();
        boolean zoneIsLost = isLoss
                && !largest.zone().isEmpty()
                && staying.stream().noneMatch(node -> node.zone().equals(largest.zone()));
        if (!zoneIsLost) {
            return largest;
        }
        var labels = largest.meta().labels().entrySet();
        Comparator<Node> bySimilarity = comparing(node -> node.meta().labels().entrySet().stream()
                .filter(labels::contains)
                .count());
        return staying.stream().max(bySimilarity.thenComparing(BY_SIZE)).orElse(largest);
    }

    boolean isLoss() {
        return change == WhatIfSpec.Change.LOSE;
    }

    boolean takes(Pod pod) {
        return gone.containsKey(pod.node());
    }

    /** Every pod on the nodes that go. */
    List<Pod> pods() {
        return podsIn(cluster);
    }

    private List<Pod> podsIn(Snapshot state) {
        Table<Pod> pods = state.known(Pod.KIND);
        return gone.keySet().stream()
                .flatMap(node -> pods.by(Pod.BY_NODE, node).stream())
                .toList();
    }

    /** With this many more copies of the model. No real node's name has a plus sign. */
    Snapshot grown(Snapshot state, int copies) {
        Snapshot grown = state;
        int first = 1
                + (int) state.of(Node.KIND).all().stream()
                        .filter(node -> node.name().contains("+"))
                        .count();
        for (int i = first; i < first + copies; i++) {
            grown = NodeCopy.join(NodeCopy.of(model, model.name() + "+" + i), model, cluster, grown);
        }
        return grown;
    }

    /** Without the nodes' pods. A removed node is deleted, but a lost one stays, and still counts for topology spread. */
    Snapshot vacated(Snapshot state) {
        Table<Node> nodes = state.of(Node.KIND);
        return state.with(state.of(Pod.KIND).withoutAll(podsIn(state)))
                .with(
                        isLoss()
                                ? nodes.withAll(gone.values().stream()
                                        .map(Scenario::failed)
                                        .toList())
                                : nodes.withoutAll(gone.values()));
    }

    /** It has no room, so that a pod which tolerates the taint is not counted as running there. */
    private static Node failed(Node node) {
        return new Node(
                node.meta(),
                false,
                null,
                "",
                List.of(UNREACHABLE),
                Amounts.NONE,
                Map.of(),
                node.internalAddresses(),
                node.podCidrs(),
                node.system(),
                node.images());
    }
}
