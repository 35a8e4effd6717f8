package dev.careen.kube.model.pod;

import static java.util.Comparator.comparingInt;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import java.util.Collection;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A PriorityClass. */
public record PriorityClass(ObjectMeta meta, int value, boolean globalDefault, String preemptionPolicy)
        implements KubeObject {
    public static final String PREEMPT = "PreemptLowerPriority";
    public static final String NODE_CRITICAL = "system-node-critical";
    public static final String CLUSTER_CRITICAL = "system-cluster-critical";
    public static final Kind<PriorityClass> KIND =
            Kind.of(new Resource("scheduling.k8s.io", "v1", "priorityclasses", "PriorityClass"), PriorityClass::from);

    static PriorityClass from(JsonNode json) {
        return new PriorityClass(
                ObjectMeta.from(json),
                Json.integer(json, "value", 0),
                Json.flag(json, "globalDefault"),
                Json.text(json, "preemptionPolicy", PREEMPT));
    }

    /** The class of a pod that names none. Should a race have left several defaults, the lowest wins. */
    public static Optional<PriorityClass> defaultOf(Collection<PriorityClass> classes) {
        return classes.stream().filter(PriorityClass::globalDefault).min(comparingInt(PriorityClass::value));
    }
}
