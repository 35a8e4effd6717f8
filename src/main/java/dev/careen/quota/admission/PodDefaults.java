package dev.careen.quota.admission;

import dev.careen.kube.model.pod.PodSpec;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.kube.model.pod.RuntimeClass;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import dev.careen.quota.model.LimitRange;
import java.util.Optional;

/** What the built-in admission plugins make of a pod template. */
public final class PodDefaults {
    private PodDefaults() {}

    /**
     * The spec with its namespace's LimitRange defaults, its runtime class and its priority; the same instance if none
     * of them applies. A class that does not exist keeps its name and adds nothing.
     */
    public static PodSpec apply(Snapshot cluster, String namespace, PodSpec templateSpec) {
        PodSpec spec = templateSpec;
        for (LimitRange range : cluster.of(LimitRange.KIND).in(namespace)) {
            if (spec.compute().lacksAny(range.defaultRequests(), range.defaultLimits())) {
                spec = spec.with(spec.compute().withDefaults(range.defaultRequests(), range.defaultLimits()));
            }
        }
        return ranked(cluster.of(PriorityClass.KIND), withRuntime(cluster.of(RuntimeClass.KIND), spec));
    }

    private static PodSpec withRuntime(Table<RuntimeClass> classes, PodSpec spec) {
        return classes.find(spec.runtimeClassName())
                .map(runtime -> spec.with(spec.compute().withOverhead(runtime.overhead()))
                        .with(spec.placement().and(runtime)))
                .orElse(spec);
    }

    private static PodSpec ranked(Table<PriorityClass> classes, PodSpec spec) {
        String named = spec.priorityClassName();
        Optional<PriorityClass> rank = named.isEmpty() ? PriorityClass.defaultOf(classes.all()) : classes.find(named);
        return rank.filter(found -> named.isEmpty() || found.value() != spec.priority())
                .map(spec::with)
                .orElse(spec);
    }
}
