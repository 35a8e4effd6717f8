package dev.careen.trigger.model;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.util.InvalidInput;
import dev.careen.util.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The custom resource.
 *
 * @param spec null if it cannot be used, and {@code fault} then says why
 * @param status null if it cannot be read whole, and so must not be written
 */
public record Trigger(
        ObjectMeta meta,
        @Nullable TriggerSpec spec,
        String fault,
        @Nullable TriggerStatus status) implements KubeObject {
    public static final Resource RESOURCE = new Resource("careen.dev", "v1", "triggers", "Trigger");
    public static final Kind<Trigger> KIND = Kind.of(RESOURCE, Trigger::from);

    public static Trigger from(JsonNode json) {
        ObjectMeta meta = ObjectMeta.from(json);
        TriggerStatus status = json.has("status")
                ? Json.readWholeOrNull(json.get("status").toString(), TriggerStatus.class)
                : TriggerStatus.NONE;
        TriggerSpec spec = Json.readWholeOrNull(json.path("spec").toString(), TriggerSpec.class);
        if (spec == null) {
            return new Trigger(
                    meta, null, "Its spec has a field or a value that this version of Careen does not know.", status);
        }
        try {
            spec.validate();
            return new Trigger(meta, spec, "", status);
        } catch (InvalidInput invalid) {
            return new Trigger(meta, null, String.valueOf(invalid.getMessage()), status);
        }
    }
}
