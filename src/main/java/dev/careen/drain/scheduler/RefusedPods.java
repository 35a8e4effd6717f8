package dev.careen.drain.scheduler;

import dev.careen.drain.rules.Replacement;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Remembers why pods found no node, so that their like need not search again until a pod lands that could help them. */
final class RefusedPods {
    /** Replicas have equal specs, which need not be the same instance. */
    private record Alike(Map<String, String> labels, PodSpec spec, String pinnedTo) {
        /** The labels tell nearly all apart, and hashing a spec reads all of it. */
        @Override
        public int hashCode() {
            return labels.hashCode() + spec.storage().claimsByVolume().hashCode();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Alike alike
                    && labels.equals(alike.labels)
                    && spec.equals(alike.spec)
                    && pinnedTo.equals(alike.pinnedTo);
        }
    }

    private final Map<String, Map<Alike, SchedulingResult>> byNamespace = new HashMap<>();

    Optional<SchedulingResult> refusalOf(Replacement next) {
        return Optional.ofNullable(byNamespace.get(next.pod().namespace())).map(refused -> refused.get(alike(next)));
    }

    /** A pod that lands only takes room, unless it preempts, or counts in another pod's affinity or spread. */
    void note(Replacement next, SchedulingResult result) {
        Pod pod = next.pod();
        if (!result.victims().isEmpty()) {
            byNamespace.clear();
        } else if (!result.node().isEmpty()) {
            Map<Alike, SchedulingResult> neighbours = byNamespace.get(pod.namespace());
            if (neighbours != null) {
                neighbours
                        .keySet()
                        .removeIf(each ->
                                each.spec().placement().counts(pod.meta().labels()));
            }
        } else if (!pod.spec().placement().crossNamespace()) {
            byNamespace.computeIfAbsent(pod.namespace(), any -> new HashMap<>()).putIfAbsent(alike(next), result);
        }
    }

    private static Alike alike(Replacement next) {
        return new Alike(next.pod().meta().labels(), next.pod().spec(), next.pinnedTo());
    }
}
