package dev.careen.drain.scheduler.filter;

import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.node.NodeAffinity;
import dev.careen.kube.model.node.Taint;
import dev.careen.kube.model.node.Toleration;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.SchedulingConstraints;
import dev.careen.kube.model.pod.TopologySpreadConstraint;
import dev.careen.kube.snapshot.PodsByLabel;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Topology spread. A cordoned node is still a domain, often the emptiest, unless the constraint honours taints. */
public final class PodTopologySpread {
    /** A pod that a constraint counts. */
    public record Peer(Pod pod, Node node, String domain) {}

    private static final List<TopologySpreadConstraint> DEFAULTS = List.of(
            new TopologySpreadConstraint(3, Node.HOSTNAME, Selector.NOTHING, List.of(), 1, true, false),
            new TopologySpreadConstraint(5, Node.ZONE, Selector.NOTHING, List.of(), 1, true, false));

    /** All that decides which nodes count for a constraint, but for a cordon. */
    private record Eligibility(
            String key,
            List<String> neededKeys,
            Selector nodeSelector,
            NodeAffinity nodeAffinity,
            @Nullable List<Toleration> tolerations) {}

    private static final Table.Derivation<Node, Map<Eligibility, Map<String, List<Node>>>> DOMAINS =
            nodes -> new ConcurrentHashMap<>();

    private PodTopologySpread() {}

    public static Filter of(Pod pod, Snapshot cluster, Predicate<Node> closed) {
        Filter all = Filter.PASS;
        for (TopologySpreadConstraint spread : pod.spec().placement().spread()) {
            all = Filter.all(all, of(spread, pod, cluster, closed));
        }
        return all;
    }

    private static Filter of(TopologySpreadConstraint spread, Pod pod, Snapshot cluster, Predicate<Node> closed) {
        String key = spread.topologyKey();
        boolean closedCount = countsCordoned(spread, pod);
        Map<String, Integer> counts = new HashMap<>();
        for (Peer peer : peersOf(spread, pod, cluster)) {
            if (closedCount || !closed.test(peer.node())) {
                counts.merge(peer.domain(), 1, Integer::sum);
            }
        }
        boolean anyEmpty = counts.size() < spread.minDomains();
        for (var domains = domainsOf(spread, pod, cluster).entrySet().iterator(); !anyEmpty && domains.hasNext(); ) {
            Map.Entry<String, List<Node>> domain = domains.next();
            anyEmpty = !counts.containsKey(domain.getKey())
                    && (closedCount || !domain.getValue().stream().allMatch(closed));
        }
        int lowest = anyEmpty || counts.isEmpty() ? 0 : Collections.min(counts.values());
        int itself = spread.podsFor(pod.meta().labels()).matches(pod.meta().labels()) ? 1 : 0;
        String broken = "would break its spread over " + key + " (maxSkew " + spread.maxSkew() + ")";
        return new Filter.ByLabels(List.of(key), node -> {
            String domain = node.meta().labels().get(key);
            if (domain == null) {
                return "lack the label " + key;
            }
            return counts.getOrDefault(domain, 0) + itself - lowest > spread.maxSkew() ? broken : null;
        });
    }

    private static boolean countsCordoned(TopologySpreadConstraint spread, Pod pod) {
        return !spread.honoursTaints() || pod.spec().placement().tolerates(Taint.CORDON);
    }

    /** The domain in which the node counts for one of the pod's constraints, if it does. */
    public static Optional<String> domainOf(Node node, TopologySpreadConstraint spread, Pod pod) {
        return isEligible(node, spread, pod.spec().placement()) && (!node.cordoned() || countsCordoned(spread, pod))
                ? Optional.of(Topology.domainOf(node, spread.topologyKey()))
                : Optional.empty();
    }

    /** The nodes that count for one of the pod's constraints while none is cordoned, by their domain. */
    public static Map<String, List<Node>> domainsOf(TopologySpreadConstraint spread, Pod pod, Snapshot cluster) {
        SchedulingConstraints rules = pod.spec().placement();
        List<String> neededKeys = new ArrayList<>();
        rules.spread().forEach(each -> neededKeys.add(each.topologyKey()));
        var eligibility = new Eligibility(
                spread.topologyKey(),
                neededKeys,
                spread.honoursNodeAffinity() ? rules.nodeSelector() : Selector.EVERYTHING,
                spread.honoursNodeAffinity() ? rules.nodeAffinity() : NodeAffinity.ANY,
                spread.honoursTaints() ? rules.tolerations() : null);
        Table<Node> nodes = cluster.of(Node.KIND);
        return nodes.derived(DOMAINS)
                .computeIfAbsent(
                        eligibility,
                        any -> Topology.domains(
                                nodes.all().stream()
                                        .filter(node -> isEligible(node, spread, rules))
                                        .toList(),
                                spread.topologyKey()));
    }

    /** The pods that count for one of the pod's constraints while no node is cordoned. An empty selector counts none. */
    public static List<Peer> peersOf(TopologySpreadConstraint spread, Pod pod, Snapshot cluster) {
        Table<Node> nodes = cluster.of(Node.KIND);
        Selector selector = spread.podsFor(pod.meta().labels());
        List<Peer> peers = new ArrayList<>();
        if (selector.requirements().isEmpty()) {
            return peers;
        }
        for (Pod other : PodsByLabel.listSelected(cluster.of(Pod.KIND), pod.namespace(), selector)) {
            Node node = nodes.find(other.node()).orElse(null);
            if (node != null
                    && other.isActive()
                    && isEligible(node, spread, pod.spec().placement())) {
                peers.add(new Peer(other, node, Topology.domainOf(node, spread.topologyKey())));
            }
        }
        return peers;
    }

    /** Whether the pod could preempt a peer, and so open a domain that its spread refuses now. */
    public static boolean mayPreemptAPeer(Pod pod, Snapshot cluster) {
        for (TopologySpreadConstraint spread : pod.spec().placement().spread()) {
            for (Peer peer : peersOf(spread, pod, cluster)) {
                if (peer.pod().spec().priority() < pod.spec().priority()) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * How crowded each candidate is with the pod's peers, by its soft constraints; negative for a node that lacks one of
     * their labels. A pod with no constraint at all gets soft ones over its owner's pods, by node and by zone.
     */
    public static ToDoubleFunction<Node> crowding(Pod pod, List<Node> candidates, Snapshot cluster) {
        SchedulingConstraints rules = pod.spec().placement();
        boolean byDefault =
                rules.spread().isEmpty() && rules.preferences().spread().isEmpty();
        List<TopologySpreadConstraint> soft =
                byDefault ? defaultsFor(pod) : rules.preferences().spread();
        Predicate<Node> counts = node -> byDefault || hasLabelsOf(soft, node);
        Table<Node> nodes = cluster.of(Node.KIND);
        List<ToDoubleFunction<Node>> parts = new ArrayList<>();
        for (TopologySpreadConstraint spread : soft) {
            String key = spread.topologyKey();
            Stream<Pod> peers = byDefault
                    ? cluster
                            .of(Pod.KIND)
                            .by(Pod.BY_OWNER, pod.owner().orElseThrow().uid())
                            .stream()
                            .filter(other -> other.surge() == null)
                    : PodsByLabel.selected(
                            cluster.of(Pod.KIND),
                            pod.namespace(),
                            spread.podsFor(pod.meta().labels()));
            Map<String, Integer> byDomain = new HashMap<>();
            peers.forEach(other -> {
                Node node = nodes.find(other.node()).orElse(null);
                if (other.isActive()
                        && node != null
                        && counts.test(node)
                        && (!spread.honoursNodeAffinity() || rules.wants(node))) {
                    byDomain.merge(Topology.domainOf(node, key), 1, Integer::sum);
                }
            });
            long domains = key.equals(Node.HOSTNAME) ? candidates.size() : countDomains(candidates, counts, key);
            double weight = Math.log(domains + 2.0);
            parts.add(node -> {
                String domain = node.meta().labels().get(key);
                return domain == null ? 0 : byDomain.getOrDefault(domain, 0) * weight + spread.maxSkew() - 1;
            });
        }
        return node -> {
            double sum = 0;
            for (ToDoubleFunction<Node> part : parts) {
                sum += part.applyAsDouble(node);
            }
            return counts.test(node) ? Math.round(sum) : -1;
        };
    }

    private static int countDomains(List<Node> nodes, Predicate<Node> counts, String key) {
        Set<String> domains = new HashSet<>();
        for (Node node : nodes) {
            if (counts.test(node)) {
                domains.add(Topology.domainOf(node, key));
            }
        }
        return domains.size();
    }

    /** The scheduler takes the selector for these from a ReplicaSet, a ReplicationController or a StatefulSet. */
    private static List<TopologySpreadConstraint> defaultsFor(Pod pod) {
        return pod.owner()
                        .filter(owner -> !owner.isCustom() && owner.kind().matches("Replica.*|StatefulSet"))
                        .isEmpty()
                ? List.of()
                : DEFAULTS;
    }

    private static boolean isEligible(Node node, TopologySpreadConstraint spread, SchedulingConstraints rules) {
        return hasLabelsOf(rules.spread(), node)
                && (!spread.honoursNodeAffinity() || rules.wants(node))
                && (!spread.honoursTaints() || NodeFilters.untolerated(rules, node) == null);
    }

    private static boolean hasLabelsOf(List<TopologySpreadConstraint> constraints, Node node) {
        for (int i = 0; i < constraints.size(); i++) {
            if (!node.meta().labels().containsKey(constraints.get(i).topologyKey())) {
                return false;
            }
        }
        return true;
    }
}
