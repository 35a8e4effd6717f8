package dev.careen.kube.model.workload;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import java.time.Instant;
import tools.jackson.databind.JsonNode;

/** The Event in which a controller says why it could not create a pod. */
public record FailedCreate(ObjectMeta meta, String ownerUid, String message, Instant at) implements KubeObject {
    public static final Index<FailedCreate> BY_OWNER = Index.by(FailedCreate::ownerUid);
    public static final Kind<FailedCreate> KIND = Kind.of(Resource.EVENTS, FailedCreate::from)
            .where("fieldSelector", "reason=FailedCreate")
            .indexed(BY_OWNER);

    static FailedCreate from(JsonNode json) {
        ObjectMeta meta = ObjectMeta.from(json);
        return new FailedCreate(
                meta,
                Json.text(json.path("involvedObject").path("uid")),
                Json.text(json, "message"),
                requireNonNullElse(Json.time(json, "lastTimestamp"), meta.created()));
    }
}
