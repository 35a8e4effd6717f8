package dev.careen.kube.model.workload;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.IntOrPercent;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.meta.selector.LabelKeys;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.util.Json;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A PodDisruptionBudget with its controller's figures.
 *
 * @param minAvailable null if unset; likewise {@code maxUnavailable}
 * @param operator the kind and name of the custom resource that owns it, or empty
 * @param processed whether the figures are those of the present spec
 * @param disrupted the pods that have been granted a disruption, and that its controller has not yet seen go
 * @param error why the controller cannot work the figures out, or empty
 */
public record PodDisruptionBudget(
        ObjectMeta meta,
        Selector selector,
        @Nullable IntOrPercent minAvailable,
        @Nullable IntOrPercent maxUnavailable,
        boolean alwaysAllowsUnhealthy,
        boolean processed,
        int expected,
        int desiredHealthy,
        int currentHealthy,
        int allowed,
        Set<String> disrupted,
        String error,
        String operator)
        implements KubeObject {

    public static final Index<PodDisruptionBudget> BY_LABEL =
            new Index<>(budget -> LabelKeys.of(budget.namespace(), budget.selector));

    public static final Kind<PodDisruptionBudget> KIND = Kind.of(
                    new Resource("policy", "v1", "poddisruptionbudgets", "PodDisruptionBudget"),
                    PodDisruptionBudget::from)
            .indexed(BY_LABEL);

    static PodDisruptionBudget from(JsonNode json) {
        ObjectMeta meta = ObjectMeta.from(json);
        JsonNode spec = json.path("spec");
        JsonNode status = json.path("status");
        JsonNode condition = Json.condition(status, "DisruptionAllowed");
        return new PodDisruptionBudget(
                meta,
                Selector.from(spec.path("selector")),
                IntOrPercent.parse(Json.text(spec, "minAvailable")).orElse(null),
                IntOrPercent.parse(Json.text(spec, "maxUnavailable")).orElse(null),
                Json.text(spec, "unhealthyPodEvictionPolicy").equals("AlwaysAllow"),
                status.path("observedGeneration").longValue(0) >= meta.generation(),
                Json.integer(status, "expectedPods", 0),
                Json.integer(status, "desiredHealthy", 0),
                Json.integer(status, "currentHealthy", 0),
                Json.integer(status, "disruptionsAllowed", 0),
                Set.copyOf(status.path("disruptedPods").propertyNames()),
                Json.text(condition, "reason").equals("SyncFailed")
                        ? Json.text(condition, "message", "SyncFailed")
                        : "",
                json.path("metadata")
                        .path("ownerReferences")
                        .valueStream()
                        .filter(owner -> Json.text(owner, "apiVersion").contains("."))
                        .map(owner -> Json.text(owner, "kind") + " " + Json.text(owner, "name"))
                        .findFirst()
                        .orElse(""));
    }

    /** Its figures once this many more pods are healthy, or fewer. */
    public PodDisruptionBudget withHealthy(int change) {
        int healthy = currentHealthy + change;
        return new PodDisruptionBudget(
                meta,
                selector,
                minAvailable,
                maxUnavailable,
                alwaysAllowsUnhealthy,
                processed,
                expected,
                desiredHealthy,
                healthy,
                Math.max(0, healthy - desiredHealthy),
                disrupted,
                error,
                operator);
    }

    /** Whether it asks for a plain number of pods, whatever their owners want. */
    public boolean countsPods() {
        return minAvailable != null && !minAvailable.percent();
    }

    /** How many pods its spec needs healthy, of this many. */
    public int neededOf(int pods) {
        if (maxUnavailable != null) {
            return (int) (pods - maxUnavailable.roundedUp(pods));
        }
        return minAvailable == null ? 0 : (int) minAvailable.roundedUp(pods);
    }

    public Ref ref() {
        return Ref.of("PodDisruptionBudget", this);
    }
}
