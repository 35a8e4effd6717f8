package dev.careen.plan.check.availability;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.finding.Severity;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.util.Text;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A control-plane node's static pods stop when it is switched off. etcd then needs a majority of its members elsewhere. */
public final class ControlPlaneCheck implements Check {
    private static final String ETCD_ROLE = "node-role.kubernetes.io/etcd";
    private static final List<String> API_ROLES =
            List.of("node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master");

    /** As kubeadm, RKE2, OpenShift and kOps label it. */
    private static final Set<String> ETCD = Set.of("etcd", "etcd-manager-main");

    @Override
    public Stream<Finding> inspect(Batch batch) {
        if (!looksAtOtherNodes(batch)) {
            return Stream.empty();
        }
        List<Finding> ofEtcd = quorum(membersIn(batch.cluster()), batch).toList();
        return ofEtcd.isEmpty() ? lastApiServer(batch) : ofEtcd.stream();
    }

    @Override
    public boolean looksAtOtherNodes(Batch batch) {
        return batch.nodes().stream()
                .anyMatch(node ->
                        node.isControlPlane() || etcdOn(node, batch.cluster()).isPresent());
    }

    /** The nodes that run etcd or have its role. Unless it has nodes of its own, each API server has one beside it. */
    private static List<Node> membersIn(Snapshot cluster) {
        Predicate<Node> ofEtcd = node -> node.meta().labels().containsKey(ETCD_ROLE)
                || etcdOn(node, cluster).isPresent();
        Collection<Node> nodes = cluster.of(Node.KIND).all();
        boolean apart = nodes.stream().anyMatch(node -> ofEtcd.test(node) && !servesApi(node));
        return nodes.stream()
                .filter(node -> ofEtcd.test(node) || (!apart && servesApi(node)))
                .toList();
    }

    private static Stream<Finding> quorum(List<Node> members, Batch batch) {
        Snapshot cluster = batch.cluster();
        // The etcd of a silent node may still vote, so only one that its kubelet reports as stopped is no loss.
        List<Node> going = members.stream()
                .filter(node -> batch.nodes().contains(node)
                        && (node.readiness().equals("Unknown")
                                || etcdOn(node, cluster).map(Pod::isReady).orElse(true)))
                .toList();
        // Where etcd shows as a pod, a member without that pod does not run.
        boolean asPods = members.stream().anyMatch(node -> etcdOn(node, cluster).isPresent());
        Predicate<Node> up = node -> runs(node, etcdOn(node, cluster))
                && (!asPods || etcdOn(node, cluster).isPresent());

        List<String> down = members.stream()
                .filter(node -> !going.contains(node) && (!up.test(node) || mayGoOff(node)))
                .map(Node::name)
                .toList();
        int left = members.size() - down.size() - going.size();
        boolean keepsMajority = left > members.size() / 2;
        if (down.isEmpty() && keepsMajority) {
            return Stream.empty();
        }
        String message = "The control plane would be left with %d of %s%s%s."
                .formatted(
                        left,
                        Text.count(members.size(), "node"),
                        keepsMajority ? "" : ", which is no majority",
                        down.isEmpty() ? "" : ": " + Text.some(down) + " is down, held or retired");
        boolean unavoidable = down.isEmpty() && members.size() < 3;
        String remedy = unavoidable
                ? "Expect the API server to be away while the node is off."
                : down.isEmpty()
                        ? "Take one control-plane node at a time."
                        : "Bring " + Text.some(down) + " back first.";
        return going.stream()
                .map(node -> FindingCode.QUORUM_AT_RISK
                        .about(node, node.ref(), message, remedy)
                        .as(keepsMajority || unavoidable ? Severity.WARNING : Severity.BLOCKER));
    }

    private static Stream<Finding> lastApiServer(Batch batch) {
        Snapshot cluster = batch.cluster();
        boolean anotherServes = cluster.of(Node.KIND).all().stream()
                .anyMatch(node -> servesApi(node)
                        && !batch.nodes().contains(node)
                        && !mayGoOff(node)
                        && runs(node, staticPod(node, Set.of("kube-apiserver"), cluster)));
        return batch.nodes().stream()
                .filter(node -> !anotherServes && servesApi(node))
                .map(node -> FindingCode.QUORUM_AT_RISK
                        .about(
                                node,
                                node.ref(),
                                "No other control-plane node has a running API server.",
                                "Expect the API server to be away while the node is off.")
                        .asWarning());
    }

    /** A node that a maintenance holds or has retired may be switched off at any moment. */
    private static boolean mayGoOff(Node node) {
        return !node.heldBy().isEmpty() || node.isRetired();
    }

    private static boolean servesApi(Node node) {
        return API_ROLES.stream().anyMatch(node.meta().labels()::containsKey);
    }

    /** Static pods use the host's network, so they run on a node that is not Ready for lack of a network plugin. */
    private static boolean runs(Node node, Optional<Pod> pod) {
        return pod.map(found -> found.isReady() && !node.readiness().equals("Unknown"))
                .orElseGet(node::isReady);
    }

    private static Optional<Pod> etcdOn(Node node, Snapshot cluster) {
        return staticPod(node, ETCD, cluster);
    }

    private static Optional<Pod> staticPod(Node node, Set<String> names, Snapshot cluster) {
        return cluster.of(Pod.KIND).by(Pod.MIRRORS_BY_NODE, node.name()).stream()
                .filter(pod -> Stream.of("component", "k8s-app", "app")
                        .anyMatch(key -> names.contains(pod.meta().labels().getOrDefault(key, ""))))
                .findFirst();
    }
}
