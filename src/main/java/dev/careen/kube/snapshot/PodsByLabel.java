package dev.careen.kube.snapshot;

import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodLabelIndexes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds pods by selector, and selectors by pod, without a look at every pod of a namespace. */
public final class PodsByLabel {
    private PodsByLabel() {}

    public static Stream<Pod> selected(Table<Pod> pods, String namespace, Selector selector) {
        return pods.groupsUnder(PodLabelIndexes.ALIKE, namespace).stream()
                .filter(alike ->
                        selector.matches(alike.firstEntry().getValue().meta().labels()))
                .flatMap(alike -> alike.values().stream());
    }

    /** Every running pod whose anti-affinity selects this one, and perhaps others. */
    public static List<Pod> mayAvoid(Table<Pod> pods, Pod pod) {
        List<Pod> found = new ArrayList<>();
        for (String namespace : List.of(pod.namespace(), PodLabelIndexes.ANY)) {
            found.addAll(pods.by(PodLabelIndexes.AVOIDING, namespace + "/" + PodLabelIndexes.ANY));
            for (Map.Entry<String, String> label : pod.meta().labels().entrySet()) {
                found.addAll(
                        pods.by(PodLabelIndexes.AVOIDING, namespace + "/" + label.getKey() + "=" + label.getValue()));
            }
        }
        return found;
    }
}
