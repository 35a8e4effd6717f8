package dev.careen.sandbox;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLAnchorReplayingFactory;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Trees from the forms that are handy in a test: YAML or JSON text, maps, records. */
public final class Json {
    private static final JsonMapper JSON = new JsonMapper();
    private static final YAMLMapper YAML = new YAMLMapper(new YAMLAnchorReplayingFactory());

    private Json() {}

    /** A string is read as YAML, and so also as JSON; anything else is converted. */
    public static JsonNode of(Object value) {
        if (value instanceof JsonNode tree) {
            return tree;
        }
        return value instanceof String text ? YAML.readTree(text) : JSON.valueToTree(value);
    }

    public static ObjectNode object(Object value) {
        return (ObjectNode) of(value).deepCopy();
    }

    /** The documents of a YAML stream, less the empty ones. */
    public static List<JsonNode> documents(String yaml) {
        try (var documents = YAML.readerFor(JsonNode.class).<JsonNode>readValues(yaml)) {
            return documents.readAll().stream()
                    .filter(document -> document != null && document.isObject())
                    .toList();
        }
    }

    /** Changes the target as a JSON merge patch would: objects merge, null removes, the rest replaces. */
    public static ObjectNode merge(ObjectNode target, Object patch) {
        of(patch).forEachEntry((key, value) -> {
            if (value.isNull()) {
                target.remove(key);
            } else if (value.isObject() && target.get(key) instanceof ObjectNode inner) {
                merge(inner, value);
            } else {
                target.set(key, value.deepCopy());
            }
        });
        return target;
    }

    /** The {@code metadata.name} of a Kubernetes object. */
    public static String name(JsonNode object) {
        return object.at("/metadata/name").asString();
    }

    static JsonNode parse(String json) {
        return JSON.readTree(json);
    }
}
