package dev.careen.kube.model.pod;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.selector.LabelKeys;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Indexes of pods by their labels, and by the labels that they avoid. */
public final class PodLabelIndexes {

    /** Replicas have the same labels, so one of them answers for all. */
    public static final Index<Pod> ALIKE =
            Index.by(pod -> pod.namespace() + "/" + pod.meta().labels());

    /** Pods with required anti-affinity, by a namespace and a label that what they avoid must have. */
    public static final Index<Pod> AVOIDING = new Index<>(PodLabelIndexes::avoidedBy);

    private PodLabelIndexes() {}

    private static Collection<String> avoidedBy(Pod pod) {
        if (pod.spec().placement().antiAffinity().isEmpty() || pod.node().isEmpty() || pod.isTerminal()) {
            return List.of();
        }
        Set<String> keys = new HashSet<>();
        for (PodAffinityTerm term : pod.spec().placement().antiAffinity()) {
            List<String> named = term.isCrossNamespace() ? term.namespaces() : List.of(pod.namespace());
            for (String namespace : term.selectsNamespaces() ? List.of(LabelKeys.ANY) : named) {
                keys.addAll(LabelKeys.of(namespace, term.pods()));
            }
        }
        return keys;
    }
}
