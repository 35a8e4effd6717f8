package dev.careen.cluster.model;

import static java.util.Objects.requireNonNullElse;

import dev.careen.cluster.Json;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.view.Index;
import dev.careen.cluster.view.Kind;
import java.time.Instant;
import tools.jackson.databind.JsonNode;

/** The Event in which a controller says why it could not create a pod. */
public record FailedCreate(Meta meta, String ownerUid, String message, Instant at) implements Stored {
    public static final Index<FailedCreate> BY_OWNER = Index.by(FailedCreate::ownerUid);
    public static final Kind<FailedCreate> KIND = Kind.of(Resource.EVENTS, FailedCreate::from)
            .where("fieldSelector", "reason=FailedCreate")
            .indexed(BY_OWNER);

    static FailedCreate from(JsonNode json) {
        Meta meta = Meta.from(json);
        return new FailedCreate(
                meta,
                Json.text(json.at("/involvedObject/uid")),
                Json.text(json, "message"),
                requireNonNullElse(Json.time(json, "lastTimestamp"), meta.created()));
    }
}
