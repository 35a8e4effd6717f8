package dev.careen.maintenance;

import static java.util.Objects.requireNonNullElse;

import dev.careen.cluster.Json;
import dev.careen.cluster.api.Address;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.model.Meta;
import dev.careen.cluster.model.Ref;
import dev.careen.cluster.model.Stored;
import dev.careen.cluster.view.Kind;
import dev.careen.plan.DrainSpec;
import dev.careen.plan.Terms;
import dev.careen.web.Problem;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The custom resource.
 *
 * @param terms null if the spec has a fault that the schema cannot catch, which {@code fault} then names
 */
record Maintenance(
        Meta meta, DrainSpec spec, @Nullable Terms terms, String fault, Set<String> released, Progress progress)
        implements Stored {
    static final String FINALIZER = "careen.dev/undo";
    static final String REQUESTED_BY = "careen.dev/requested-by";
    static final Kind<Maintenance> KIND = Kind.of(Resource.MAINTENANCES, Maintenance::from);

    static Maintenance from(JsonNode json) {
        Meta meta = Meta.from(json);
        Set<String> released = Set.copyOf(Json.strings(json.at("/spec/released")));
        Progress progress =
                requireNonNullElse(Json.readOrNull(json.path("status").toString(), Progress.class), Progress.NONE);
        DrainSpec spec = Json.readOrNull(json.path("spec").toString(), DrainSpec.class);
        if (spec == null) {
            return new Maintenance(
                    meta, DrainSpec.EMPTY, null, "spec: this version of Careen cannot read it", released, progress);
        }
        try {
            return new Maintenance(meta, spec, Terms.of(spec), "", released, progress);
        } catch (Problem fault) {
            return new Maintenance(meta, spec, null, "spec." + fault.detail(), released, progress);
        }
    }

    /** One made with kubectl need not say. */
    String requestedBy() {
        return meta.annotations().getOrDefault(REQUESTED_BY, "maintenance/" + name());
    }

    Address address() {
        return Resource.MAINTENANCES.named(name());
    }

    Ref ref() {
        return Ref.of("Maintenance", this);
    }

    /** Whether a node was released that the reconciler has yet to return to service. */
    boolean hasPendingRelease() {
        return !released.isEmpty()
                && Stream.concat(
                                progress.queued().stream(),
                                progress.out().stream()
                                        .filter(node -> !node.is(NodePhase.Released))
                                        .map(NodeProgress::name))
                        .anyMatch(released::contains);
    }

    /** The stored phase, unless a request has already overtaken it. */
    Phase phase() {
        return progress.phase() == null || hasPendingRelease() ? Phase.Running : progress.phase();
    }

    /** The nodes whose pods it is evicting, and may go on evicting. */
    Stream<String> draining() {
        return progress.in(NodePhase.Draining)
                .map(NodeProgress::name)
                .filter(node -> !meta.isTerminating() && !released.contains(node));
    }
}
