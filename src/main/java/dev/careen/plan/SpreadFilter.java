package dev.careen.plan;

import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Placement;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.Selector;
import dev.careen.cluster.model.Spread;
import dev.careen.cluster.model.Taint;
import dev.careen.cluster.view.Snapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Topology spread. A cordoned node is still a domain, often the emptiest, unless the constraint honours taints. */
final class SpreadFilter {
    private SpreadFilter() {}

    static Filter of(Pod pod, Snapshot cluster, Predicate<Node> closed) {
        return Filter.all(pod.spec().placement().spread().stream()
                .map(spread -> of(spread, pod, cluster, closed))
                .toArray(Filter[]::new));
    }

    private static Filter of(Spread spread, Pod pod, Snapshot cluster, Predicate<Node> closed) {
        Map<String, String> domainOfNode = new HashMap<>();
        Map<String, Integer> counts = new HashMap<>();
        for (Node node : cluster.of(Node.KIND).all()) {
            String domain = node.meta().labels().get(spread.topologyKey());
            if (domain != null && counts(node, spread, pod.spec().placement(), closed)) {
                domainOfNode.put(node.name(), domain);
                counts.put(domain, 0);
            }
        }
        Selector peers = spread.podsFor(pod.meta().labels());
        for (Pod other : cluster.of(Pod.KIND).in(pod.namespace())) {
            String domain = domainOfNode.get(other.node());
            if (domain != null
                    && other.isActive()
                    && !peers.requirements().isEmpty()
                    && peers.matches(other.meta().labels())) {
                counts.merge(domain, 1, Integer::sum);
            }
        }
        int lowest = counts.size() < spread.minDomains()
                ? 0
                : counts.values().stream().min(Integer::compare).orElse(0);
        int itself = peers.matches(pod.meta().labels()) ? 1 : 0;
        return node -> {
            String domain = node.meta().labels().get(spread.topologyKey());
            if (domain == null) {
                return "lack the label " + spread.topologyKey();
            }
            return counts.getOrDefault(domain, 0) + itself - lowest > spread.maxSkew()
                    ? "would break its spread over " + spread.topologyKey() + " (maxSkew " + spread.maxSkew() + ")"
                    : null;
        };
    }

    private static boolean counts(Node node, Spread spread, Placement rules, Predicate<Node> closed) {
        return rules.spread().stream().allMatch(any -> node.meta().labels().containsKey(any.topologyKey()))
                && (!spread.honoursNodeAffinity() || rules.wants(node))
                && (!spread.honoursTaints()
                        || (NodeFilters.untolerated(rules, node) == null
                                && (!closed.test(node) || rules.tolerates(Taint.CORDON))));
    }
}
