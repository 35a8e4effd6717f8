package dev.careen.drain.scheduler.filter;

import dev.careen.drain.rules.DrainContext;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodAffinityTerm;
import dev.careen.kube.model.pod.Preferences;
import dev.careen.kube.snapshot.PodsByLabel;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Pod affinity and anti-affinity: the pod's own, and that of the pods already running. */
public final class InterPodAffinity {
    /** Values by topology key. */
    private static final class Domains {
        private final Map<String, Set<String>> values = new HashMap<>();

        private final Table<Node> nodes;

        Domains(Snapshot cluster) {
            this.nodes = cluster.of(Node.KIND);
        }

        void add(String key, Pod resident) {
            Node node = nodes.find(resident.node()).orElse(null);
            String value = node == null ? null : node.meta().labels().get(key);
            if (value != null) {
                values.computeIfAbsent(key, any -> new HashSet<>()).add(value);
            }
        }

        boolean contains(String key, Node node) {
            String value = node.meta().labels().get(key);
            return value != null && values.getOrDefault(key, Set.of()).contains(value);
        }

        Filter refusing(String why) {
            if (values.isEmpty()) {
                return Filter.PASS;
            }
            return node -> {
                for (String key : values.keySet()) {
                    if (contains(key, node)) {
                        return why;
                    }
                }
                return null;
            };
        }
    }

    private InterPodAffinity() {}

    public static Filter of(Pod pod, Snapshot cluster) {
        return Filter.all(
                attraction(pod, cluster),
                avoidedBy(pod, cluster).refusing("are ruled out by its pod anti-affinity"),
                avoiding(pod, cluster).refusing("are ruled out by another pod's anti-affinity"));
    }

    /** How strongly each node draws the pod: by its own preferences, and by the terms of the running pods that select it. */
    public static ToDoubleFunction<Node> pullOn(Pod pod, Snapshot cluster) {
        Table<Node> nodes = cluster.of(Node.KIND);
        Map<String, Map<String, Integer>> byDomain = new HashMap<>();
        BiConsumer<Preferences.Weighted<PodAffinityTerm>, Pod> add = (each, resident) -> {
            Node node = nodes.find(resident.node()).orElse(null);
            String key = each.term().topologyKey();
            if (node != null && node.meta().labels().containsKey(key)) {
                byDomain.computeIfAbsent(key, any -> new HashMap<>())
                        .merge(Topology.domainOf(node, key), each.weight(), Integer::sum);
            }
        };
        for (Preferences.Weighted<PodAffinityTerm> each :
                pod.spec().placement().preferences().pods()) {
            residents(each.term(), pod, cluster).forEach(other -> add.accept(each, other));
        }
        Set<String> seen = new HashSet<>();
        for (Pod other : PodsByLabel.mayPull(cluster.of(Pod.KIND), pod)) {
            if (seen.add(other.meta().key())) {
                other.spec().placement().pullOnOthers().stream()
                        .filter(each -> matches(each.term(), other, pod, cluster))
                        .forEach(each -> add.accept(each, other));
            }
        }
        if (byDomain.isEmpty()) {
            return node -> 0;
        }
        return node -> {
            int pull = 0;
            for (var domains : byDomain.entrySet()) {
                pull += domains.getValue().getOrDefault(node.meta().labels().get(domains.getKey()), 0);
            }
            return pull;
        };
    }

    /** Only a pod that matches every term counts. The first of a group may satisfy itself. */
    private static Filter attraction(Pod pod, Snapshot cluster) {
        List<PodAffinityTerm> terms = pod.spec().placement().affinity();
        if (terms.isEmpty()) {
            return Filter.PASS;
        }
        Predicate<Pod> matchesAll = other -> terms.stream().allMatch(term -> matches(term, pod, other, cluster));
        Domains wanted = new Domains(cluster);
        residents(terms.get(0), pod, cluster).stream()
                .filter(matchesAll)
                .forEach(other -> terms.forEach(term -> wanted.add(term.topologyKey(), other)));
        boolean first = wanted.values.isEmpty() && matchesAll.test(pod);
        return node -> terms.stream()
                        .map(PodAffinityTerm::topologyKey)
                        .allMatch(key -> first ? node.meta().labels().containsKey(key) : wanted.contains(key, node))
                ? null
                : "do not meet its pod affinity";
    }

    private static Domains avoidedBy(Pod pod, Snapshot cluster) {
        Domains avoided = new Domains(cluster);
        for (PodAffinityTerm term : pod.spec().placement().antiAffinity()) {
            residents(term, pod, cluster).forEach(other -> avoided.add(term.topologyKey(), other));
        }
        return avoided;
    }

    private static Domains avoiding(Pod pod, Snapshot cluster) {
        Domains guarded = new Domains(cluster);
        for (Pod other : PodsByLabel.mayAvoid(cluster.of(Pod.KIND), pod)) {
            for (PodAffinityTerm term : other.spec().placement().antiAffinity()) {
                if (matches(term, other, pod, cluster)) {
                    guarded.add(term.topologyKey(), other);
                }
            }
        }
        return guarded;
    }

    /** The running pods that the holder's term selects. */
    private static List<Pod> residents(PodAffinityTerm term, Pod holder, Snapshot cluster) {
        Selector selector = term.podsFor(holder.meta().labels());
        Collection<String> namespaces = term.selectsNamespaces()
                ? cluster.of(Namespace.KIND).all().stream().map(Namespace::name).toList()
                : term.isCrossNamespace() ? new LinkedHashSet<>(term.namespaces()) : List.of(holder.namespace());
        List<Pod> found = new ArrayList<>();
        for (String namespace : namespaces) {
            if (covers(term, holder, namespace, cluster)) {
                found.addAll(PodsByLabel.listSelected(cluster.of(Pod.KIND), namespace, selector));
            }
        }
        found.removeIf(Pod::isTerminal);
        return found;
    }

    private static boolean matches(PodAffinityTerm term, Pod holder, Pod other, Snapshot cluster) {
        return term.podsFor(holder.meta().labels()).matches(other.meta().labels())
                && covers(term, holder, other.namespace(), cluster);
    }

    private static boolean covers(PodAffinityTerm term, Pod holder, String namespace, Snapshot cluster) {
        return term.isCrossNamespace()
                ? term.namespaces().contains(namespace)
                        || term.namespaceSelector().matches(DrainContext.namespaceLabels(namespace, cluster))
                : namespace.equals(holder.namespace());
    }
}
