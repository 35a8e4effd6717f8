package dev.careen.maintenance.model;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.meta.Address;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.Resource;
import dev.careen.plan.spec.DrainOptions;
import dev.careen.plan.spec.DrainSpec;
import dev.careen.util.InvalidInput;
import dev.careen.util.Json;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The custom resource.
 *
 * @param terms null if the spec has a fault that the schema cannot catch, which {@code fault} then names
 */
public record Maintenance(
        ObjectMeta meta,
        DrainSpec spec,
        @Nullable DrainOptions options,
        String fault,
        Set<String> released,
        MaintenanceStatus progress)
        implements KubeObject {
    public static final String FINALIZER = "careen.dev/undo";
    public static final String REQUESTED_BY = "careen.dev/requested-by";
    public static final Kind<Maintenance> KIND = Kind.of(Resource.MAINTENANCES, Maintenance::from);

    public static Maintenance from(JsonNode json) {
        ObjectMeta meta = ObjectMeta.from(json);
        Set<String> released = Set.copyOf(Json.strings(json.at("/spec/released")));
        MaintenanceStatus progress = requireNonNullElse(
                Json.readOrNull(json.path("status").toString(), MaintenanceStatus.class), MaintenanceStatus.NONE);
        DrainSpec spec = Json.readOrNull(json.path("spec").toString(), DrainSpec.class);
        if (spec == null) {
            return new Maintenance(
                    meta, DrainSpec.EMPTY, null, "spec: this version of Careen cannot read it", released, progress);
        }
        try {
            return new Maintenance(meta, spec, DrainOptions.of(spec), "", released, progress);
        } catch (InvalidInput fault) {
            return new Maintenance(meta, spec, null, "spec." + fault.getMessage(), released, progress);
        }
    }

    /** One made with kubectl need not say. */
    public String requestedBy() {
        return meta.annotations().getOrDefault(REQUESTED_BY, "maintenance/" + name());
    }

    public Address address() {
        return Resource.MAINTENANCES.named(name());
    }

    public Ref ref() {
        return Ref.of("Maintenance", this);
    }

    /** Whether a node was released that the reconciler has yet to return to service. */
    public boolean hasPendingRelease() {
        return !released.isEmpty()
                && Stream.concat(
                                progress.queued().stream(),
                                progress.out().stream()
                                        .filter(node -> !node.is(NodePhase.Released))
                                        .map(NodeStatus::name))
                        .anyMatch(released::contains);
    }

    /** The stored phase, unless a request has already overtaken it. */
    public MaintenancePhase phase() {
        return progress.phase() == null || hasPendingRelease() ? MaintenancePhase.Running : progress.phase();
    }

    /** The nodes whose pods it is evicting, and may go on evicting. */
    public Stream<String> draining() {
        return progress.in(NodePhase.Draining)
                .map(NodeStatus::name)
                .filter(node -> !meta.isTerminating() && !released.contains(node));
    }
}
