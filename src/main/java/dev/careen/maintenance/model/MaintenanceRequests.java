package dev.careen.maintenance.model;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.meta.Resource;
import dev.careen.plan.spec.DrainOptions;
import dev.careen.plan.spec.DrainSpec;
import dev.careen.util.Json;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** How a request becomes a Maintenance, whether it comes over HTTP or from the command line. */
public final class MaintenanceRequests {
    private MaintenanceRequests() {}

    public static String nameOf(DrainSpec spec) {
        return requireNonNullElse(
                spec.name(), "drain-" + UUID.randomUUID().toString().substring(0, 8));
    }

    /** {@code caller} is empty if it is not known. */
    public static JsonNode resource(String name, DrainSpec spec, DrainOptions options, String caller) {
        ObjectNode resource = Resource.MAINTENANCES.newObject();
        ObjectNode metadata = resource.putObject("metadata").put("name", name);
        metadata.putArray("finalizers").add(Maintenance.FINALIZER);
        ObjectNode annotations =
                metadata.putObject("annotations").put(Maintenance.FIRST_ACCEPTED, options.acceptedAsText());
        if (!caller.isEmpty()) {
            annotations.put(Maintenance.REQUESTED_BY, caller);
        }
        return resource.set("spec", ((ObjectNode) Json.tree(spec)).without("name"));
    }

    /** Whether a request with these options is a repeat of the one that made the maintenance. */
    public static boolean isRepeat(Maintenance existing, DrainOptions options) {
        DrainOptions present = existing.options();
        return present != null
                && options.acceptingNothing().equals(present.acceptingNothing())
                && (options.equals(present) || wasCreatedAccepting(existing, options));
    }

    /** One made with kubectl has no record, so any codes match once its spec has changed. */
    private static boolean wasCreatedAccepting(Maintenance existing, DrainOptions options) {
        String first = existing.meta().annotations().get(Maintenance.FIRST_ACCEPTED);
        return first == null ? existing.meta().generation() > 1 : first.equals(options.acceptedAsText());
    }
}
