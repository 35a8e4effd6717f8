package dev.careen.cli.export;

import dev.careen.kube.client.FieldTypes;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ListDecoder;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import dev.careen.kube.model.workload.Workload;
import dev.careen.util.Json;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One object of an export, decoded so that its tree can be dropped.
 *
 * @param object without its resourceVersion, so that two copies which a plan could not tell apart are equal
 * @param rest the few fields that show whether the export is whole, and that a plan does not keep
 * @param selected whether the API server would have listed it for the kind
 * @param guessed whether it had no status, and is taken to be healthy
 */
record ExportedObject(Kind<?> kind, KubeObject object, long version, JsonNode rest, boolean selected, boolean guessed) {

    /** {@link #of} changes the object, its metadata and its status, and nothing within those. */
    static final int DEPTH_CHANGED = 2;

    /** Changes the tree. Throws whatever the decoder does, or an exception that names a field of the wrong type. */
    static ExportedObject of(
            Kind<?> kind, ListDecoder<? extends KubeObject> decoder, ObjectNode json, Map<JsonNode, String> spellings) {
        FieldTypes.conform(json, kind.resource(), spellings);
        boolean guessed = AssumedStatus.fillIn(kind, json);
        ObjectNode metadata = json.withObjectProperty("metadata");
        JsonNode version = metadata.remove("resourceVersion");
        if (kind.resource().isBuiltIn() && !kind.resource().isNamespaced()) {
            metadata.remove("namespace");
        }
        return new ExportedObject(
                kind,
                decoder.decode(json),
                version == null ? 0 : ObjectMeta.version(Json.text(version)),
                restOf(kind, json),
                isSelected(kind, json),
                guessed);
    }

    /** Whether it says where it belongs. A manifest may not. */
    static boolean isAddressed(Kind<?> kind, JsonNode json) {
        JsonNode metadata = json.path("metadata");
        return !Json.text(metadata, "name").isEmpty()
                && !(kind.resource().isNamespaced()
                        && Json.text(metadata, "namespace").isEmpty());
    }

    private static JsonNode restOf(Kind<?> kind, ObjectNode json) {
        if (kind == PodDisruptionBudget.KIND && json.path("status").isEmpty()) {
            return json;
        }
        if (kind != Node.KIND && kind != PersistentVolumeClaim.KIND && !Workload.KINDS.contains(kind)) {
            return MissingNode.getInstance();
        }
        ObjectNode rest = Json.object();
        rest.putObject("spec").set("replicas", json.path("spec").get("replicas"));
        ObjectNode status = rest.putObject("status");
        json.path("status").forEachEntry((name, value) -> {
            if (value.isValueNode() || name.equals("volumesInUse")) {
                status.set(name, value);
            }
        });
        return rest;
    }

    private static boolean isSelected(Kind<?> kind, JsonNode json) {
        Map<String, String> query = kind.address().query();
        return query.isEmpty()
                || (Selector.parse(query.getOrDefault("labelSelector", ""))
                                .matches(Json.stringMap(json.at("/metadata/labels")))
                        && Selector.parse(query.getOrDefault("fieldSelector", "")).requirements().stream()
                                .allMatch(field -> field.matches(Map.of(
                                        field.key(),
                                        Json.text(json.at("/" + field.key().replace('.', '/')))))));
    }
}
