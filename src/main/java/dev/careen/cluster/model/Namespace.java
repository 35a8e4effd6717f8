package dev.careen.cluster.model;

import dev.careen.cluster.Json;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.view.Kind;

/** A namespace. */
public record Namespace(Meta meta, String phase) implements Stored {
    public static final Kind<Namespace> KIND = Kind.of(
            Resource.NAMESPACES, json -> new Namespace(Meta.from(json), Json.text(json.path("status"), "phase")));

    public boolean isActive() {
        return phase.equals("Active") && !meta.isTerminating();
    }
}
