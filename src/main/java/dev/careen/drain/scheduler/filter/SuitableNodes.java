package dev.careen.drain.scheduler.filter;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.node.NodeAffinity;
import dev.careen.kube.model.node.Toleration;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.SchedulingConstraints;
import dev.careen.kube.snapshot.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The nodes that a pod's selector, node affinity and tolerations allow. They are found once for all pods with the same
 * rules, and every search keeps to them, so a node that a pod cannot use costs no time and changes no answer.
 */
public final class SuitableNodes {
    private record Rules(Selector nodeSelector, NodeAffinity nodeAffinity, List<Toleration> tolerations) {}

    /**
     * What is left of them after a filter.
     *
     * @param nodes those that may pass, in their order
     * @param rest what is still to be asked of each of those
     * @param refused the others
     */
    public record Sifted(List<Node> nodes, Filter rest, List<Refused> refused) {}

    /** {@code nodes} is the same instance each time, so what is derived from it can be cached. */
    public record Refused(List<Node> nodes, String why) {}

    /** The nodes in classes that agree on some labels, and the nodes of each set of classes that has been asked for. */
    private record Classes(List<List<Node>> each, Map<BitSet, List<Node>> unions) {}

    /** With more classes than this, as by host name, it is quicker to ask node by node until enough have passed. */
    private static final int MOST_CLASSES = 32;

    private static final Table.Derivation<Node, Map<Rules, SuitableNodes>> KNOWN = nodes -> new ConcurrentHashMap<>();

    private final List<Node> nodes = new ArrayList<>();
    private final Map<String, Integer> refusals = new HashMap<>();
    private final Map<String, Map<String, List<Node>>> byDomain = new ConcurrentHashMap<>();
    private final Map<List<String>, Classes> byLabels = new ConcurrentHashMap<>();

    private final Map<SuitableNodes, Boolean> overlaps = new ConcurrentHashMap<>();

    private SuitableNodes(Filter suits, Collection<Node> all) {
        for (Node node : all) {
            String refusal = suits.refusal(node);
            if (refusal == null) {
                nodes.add(node);
            } else {
                refusals.merge(refusal, 1, Integer::sum);
            }
        }
    }

    public static SuitableNodes of(Pod pod, Table<Node> all) {
        SchedulingConstraints rules = pod.spec().placement();
        var key = new Rules(rules.nodeSelector(), rules.nodeAffinity(), rules.tolerations());
        SuitableNodes known = all.derived(KNOWN).get(key);
        return known != null
                ? known
                : all.derived(KNOWN)
                        .computeIfAbsent(key, any -> new SuitableNodes(NodeFilters.suitability(rules), all.all()));
    }

    public List<Node> all() {
        return nodes;
    }

    /** Whether some node suits both. */
    public boolean overlap(SuitableNodes other) {
        return overlaps.computeIfAbsent(other, any -> {
            Set<String> names = nodes.stream().map(Node::name).collect(toSet());
            return other.nodes.stream().anyMatch(node -> names.contains(node.name()));
        });
    }

    /** Those whose label has this value. */
    public List<Node> in(String key, String domain) {
        return byDomain.computeIfAbsent(key, any -> Topology.domains(nodes, key))
                .getOrDefault(domain, List.of());
    }

    /** Asks a filter that reads only labels once for each class of nodes, so that it rules out a whole zone in one step. */
    public Sifted sift(Filter filter) {
        Classes classes =
                filter instanceof Filter.ByLabels some ? byLabels.computeIfAbsent(some.keys(), this::classesBy) : null;
        if (classes == null || classes.each().size() > MOST_CLASSES) {
            return new Sifted(nodes, filter, List.of());
        }
        var passing = new BitSet();
        List<Refused> refused = new ArrayList<>();
        for (int i = 0; i < classes.each().size(); i++) {
            List<Node> alike = classes.each().get(i);
            String why = filter.refusal(alike.get(0));
            if (why == null) {
                passing.set(i);
            } else {
                refused.add(new Refused(alike, why));
            }
        }
        List<Node> left = classes.unions()
                .computeIfAbsent(
                        passing,
                        any -> passing.stream()
                                .mapToObj(classes.each()::get)
                                .flatMap(List::stream)
                                .sorted(comparing(Node::name))
                                .toList());
        return new Sifted(left, Filter.PASS, refused);
    }

    private Classes classesBy(List<String> keys) {
        Map<List<Optional<String>>, List<Node>> alike = nodes.stream()
                .collect(groupingBy(node -> keys.stream()
                        .map(key -> Optional.ofNullable(node.meta().labels().get(key)))
                        .toList()));
        return new Classes(List.copyOf(alike.values()), new ConcurrentHashMap<>());
    }

    /** How many of the other nodes are ruled out, by reason. */
    public Map<String, Integer> refusals() {
        return refusals;
    }
}
