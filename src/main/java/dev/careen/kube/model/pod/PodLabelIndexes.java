package dev.careen.kube.model.pod;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.selector.LabelKeys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Indexes of pods by their labels, and by the labels that they avoid. */
public final class PodLabelIndexes {

    /** Replicas have the same labels, so one of them answers for all. The groups are tagged with their {@link LabelKeys}. */
    public static final Index<Pod> ALIKE = Index.<Pod>by(
                    pod -> pod.namespace() + "/" + pod.meta().labels())
            .tagged(pod -> LabelKeys.matching(pod.namespace(), pod.meta().labels()));

    /** Pods with required anti-affinity, by a namespace and a label that what they avoid must have. */
    public static final Index<Pod> AVOIDING =
            new Index<>(pod -> keysOf(pod, pod.spec().placement().antiAffinity()));

    /** Likewise the pods whose affinity or preferences change another pod's scores. */
    public static final Index<Pod> PULLING = new Index<>(pod -> {
        List<PodAffinityTerm> terms = new ArrayList<>();
        for (Preferences.Weighted<PodAffinityTerm> each : pod.spec().placement().pullOnOthers()) {
            terms.add(each.term());
        }
        return keysOf(pod, terms);
    });

    private PodLabelIndexes() {}

    private static Collection<String> keysOf(Pod pod, List<PodAffinityTerm> terms) {
        if (terms.isEmpty() || pod.node().isEmpty() || pod.isTerminal()) {
            return List.of();
        }
        Set<String> keys = new HashSet<>();
        for (PodAffinityTerm term : terms) {
            List<String> named = term.isCrossNamespace() ? term.namespaces() : List.of(pod.namespace());
            for (String namespace : term.selectsNamespaces() ? List.of(LabelKeys.ANY) : named) {
                keys.addAll(LabelKeys.of(namespace, term.pods()));
            }
        }
        return keys;
    }
}
