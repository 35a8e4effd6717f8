package dev.careen.kube.snapshot;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.selector.Requirement;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodAffinityTerm;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds pods by selector, and selectors by pod, without a look at every pod of a namespace. */
public final class PodsByLabel {
    private static final String ANY = "*";

    /** Replicas have the same labels, so one of them answers for all. */
    public static final Index<Pod> ALIKE =
            Index.by(pod -> pod.namespace() + "/" + pod.meta().labels());

    /** Pods with required anti-affinity, by a namespace and a label that what they avoid must have. */
    public static final Index<Pod> AVOIDING = new Index<>(PodsByLabel::avoidedBy);

    private PodsByLabel() {}

    public static Stream<Pod> selected(Table<Pod> pods, String namespace, Selector selector) {
        return pods.groupsUnder(ALIKE, namespace).stream()
                .filter(alike ->
                        selector.matches(alike.firstEntry().getValue().meta().labels()))
                .flatMap(alike -> alike.values().stream());
    }

    /** Every running pod whose anti-affinity selects this one, and perhaps others. */
    public static List<Pod> mayAvoid(Table<Pod> pods, Pod pod) {
        List<Pod> found = new ArrayList<>();
        for (String namespace : List.of(pod.namespace(), ANY)) {
            found.addAll(pods.by(AVOIDING, namespace + "/" + ANY));
            for (Map.Entry<String, String> label : pod.meta().labels().entrySet()) {
                found.addAll(pods.by(AVOIDING, namespace + "/" + label.getKey() + "=" + label.getValue()));
            }
        }
        return found;
    }

    private static Collection<String> avoidedBy(Pod pod) {
        if (pod.spec().placement().antiAffinity().isEmpty() || pod.node().isEmpty() || pod.isTerminal()) {
            return List.of();
        }
        Set<String> keys = new HashSet<>();
        for (PodAffinityTerm term : pod.spec().placement().antiAffinity()) {
            List<String> named = term.isCrossNamespace() ? term.namespaces() : List.of(pod.namespace());
            for (String namespace : term.selectsNamespaces() ? List.of(ANY) : named) {
                oneOfWhichIsNeeded(term.pods()).forEach(label -> keys.add(namespace + "/" + label));
            }
        }
        return keys;
    }

    private static List<String> oneOfWhichIsNeeded(Selector selector) {
        for (Requirement requirement : selector.requirements()) {
            if (requirement.operator().equals("In")) {
                return requirement.values().stream()
                        .map(value -> requirement.key() + "=" + value)
                        .toList();
            }
        }
        return List.of(ANY);
    }
}
