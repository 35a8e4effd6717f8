package dev.careen.cluster.model;

import dev.careen.cluster.Json;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.view.Kind;
import tools.jackson.databind.JsonNode;

/**
 * A PodDisruptionBudget with its controller's figures.
 *
 * @param minAvailable a number, a percentage, or empty; likewise {@code maxUnavailable}
 * @param processed whether the figures are those of the present spec
 * @param error why the controller cannot work the figures out, or empty
 */
public record Budget(
        Meta meta,
        Selector selector,
        String minAvailable,
        String maxUnavailable,
        boolean alwaysAllowsUnhealthy,
        boolean processed,
        int expected,
        int desiredHealthy,
        int currentHealthy,
        int allowed,
        String error)
        implements Stored {

    public static final Kind<Budget> KIND =
            Kind.of(new Resource("policy", "v1", "poddisruptionbudgets", "PodDisruptionBudget"), Budget::from);

    static Budget from(JsonNode json) {
        Meta meta = Meta.from(json);
        JsonNode spec = json.path("spec");
        JsonNode status = json.path("status");
        JsonNode condition = Json.condition(status, "DisruptionAllowed");
        return new Budget(
                meta,
                Selector.from(spec.path("selector")),
                Json.text(spec, "minAvailable"),
                Json.text(spec, "maxUnavailable"),
                Json.text(spec, "unhealthyPodEvictionPolicy").equals("AlwaysAllow"),
                status.path("observedGeneration").longValue(0) >= meta.generation(),
                Json.integer(status, "expectedPods", 0),
                Json.integer(status, "desiredHealthy", 0),
                Json.integer(status, "currentHealthy", 0),
                Json.integer(status, "disruptionsAllowed", 0),
                Json.text(condition, "reason").equals("SyncFailed")
                        ? Json.text(condition, "message", "SyncFailed")
                        : "");
    }

    public Ref ref() {
        return Ref.of("PodDisruptionBudget", this);
    }
}
