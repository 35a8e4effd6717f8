package dev.careen.cluster.model;

import static java.util.Comparator.comparingInt;

import dev.careen.cluster.Json;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.view.Kind;
import java.util.Collection;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A PriorityClass. */
public record PriorityClass(Meta meta, int value, boolean globalDefault, String preemptionPolicy) implements Stored {
    public static final String PREEMPT = "PreemptLowerPriority";
    public static final String NODE_CRITICAL = "system-node-critical";
    public static final String CLUSTER_CRITICAL = "system-cluster-critical";
    public static final Kind<PriorityClass> KIND =
            Kind.of(new Resource("scheduling.k8s.io", "v1", "priorityclasses", "PriorityClass"), PriorityClass::from);

    static PriorityClass from(JsonNode json) {
        return new PriorityClass(
                Meta.from(json),
                Json.integer(json, "value", 0),
                Json.flag(json, "globalDefault"),
                Json.text(json, "preemptionPolicy", PREEMPT));
    }

    /** The class of a pod that names none. Should a race have left several defaults, the lowest wins. */
    public static Optional<PriorityClass> defaultOf(Collection<PriorityClass> classes) {
        return classes.stream().filter(PriorityClass::globalDefault).min(comparingInt(PriorityClass::value));
    }
}
