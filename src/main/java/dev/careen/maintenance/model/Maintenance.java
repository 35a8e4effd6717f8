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
import java.time.Instant;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The custom resource.
 *
 * @param options null if the spec cannot be read, or has a fault that the schema cannot catch, which {@code fault} names
 * @param unreadable why it must be left alone, such as a field from a later release; empty if it was read whole
 */
public record Maintenance(
        ObjectMeta meta,
        DrainSpec spec,
        @Nullable DrainOptions options,
        String fault,
        String unreadable,
        Set<String> released,
        MaintenanceStatus status)
        implements KubeObject {
    public static final String FINALIZER = "careen.dev/undo";
    public static final String REQUESTED_BY = "careen.dev/requested-by";

    /** The codes that the request which created it accepted, so that the same request is still recognised after a PATCH. */
    public static final String FIRST_ACCEPTED = "careen.dev/first-accepted";

    public static final Kind<Maintenance> KIND = Kind.of(Resource.MAINTENANCES, Maintenance::from);

    public static Maintenance from(JsonNode json) {
        String specText = json.has("spec") ? json.get("spec").toString() : "{}";
        String statusText = json.has("status") ? json.get("status").toString() : "{}";
        DrainSpec spec = Json.readWholeOrNull(specText, DrainSpec.class);
        MaintenanceStatus status = Json.readWholeOrNull(statusText, MaintenanceStatus.class);
        DrainOptions options = null;
        String fault = "";
        try {
            options = spec == null ? null : DrainOptions.of(spec);
        } catch (InvalidInput invalid) {
            fault = "spec." + invalid.getMessage();
        }
        return new Maintenance(
                ObjectMeta.from(json),
                spec != null ? spec : requireNonNullElse(Json.readOrNull(specText, DrainSpec.class), DrainSpec.EMPTY),
                options,
                fault,
                spec == null ? cannotRead("spec") : status == null ? cannotRead("status") : "",
                Set.copyOf(Json.strings(json.at("/spec/released"))),
                status != null
                        ? status
                        : requireNonNullElse(
                                Json.readOrNull(statusText, MaintenanceStatus.class), MaintenanceStatus.NONE));
    }

    /** Stands for one that no longer exists, but whose name is still on marks. */
    public static Maintenance deleted(String name) {
        ObjectNode json = Json.object();
        json.putObject("metadata").put("name", name).put("deletionTimestamp", Instant.EPOCH.toString());
        return from(json);
    }

    private static String cannotRead(String part) {
        return "Its " + part
                + " has a field or a value that this version of Careen does not know, so its nodes are left as they are."
                + " Run the version that wrote it, or delete the maintenance to return them to service.";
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
                                status.queued().stream(),
                                status.out().stream()
                                        .filter(node -> !node.is(NodePhase.Released))
                                        .map(NodeStatus::name))
                        .anyMatch(released::contains);
    }

    /** The stored phase, unless a request has already overtaken it. */
    public MaintenancePhase phase() {
        return status.phase() == null || hasPendingRelease() ? MaintenancePhase.Running : status.phase();
    }

    /** The nodes whose pods it is evicting, and may go on evicting. */
    public Stream<String> draining() {
        return status.in(NodePhase.Draining)
                .map(NodeStatus::name)
                .filter(node -> !meta.isTerminating() && !released.contains(node));
    }
}
