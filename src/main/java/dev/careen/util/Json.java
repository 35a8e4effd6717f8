package dev.careen.util;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.ValueNode;

/** Reads and writes the API server's JSON. Absent fields read as empty and unknown ones are ignored. */
public final class Json {
    public static final JsonMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    public static String write(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    /** Reads JSON that anyone may have edited, such as an annotation; null if it is absent or malformed. */
    public static <T> @Nullable T readOrNull(@Nullable String text, Class<T> type) {
        try {
            return text == null ? null : MAPPER.readValue(text, type);
        } catch (JacksonException malformed) {
            return null;
        }
    }

    /** Also null if it has a field that the type lacks, which would be lost if the value were written again. */
    public static <T> @Nullable T readWholeOrNull(@Nullable String text, Class<T> type) {
        try {
            return text == null
                    ? null
                    : MAPPER.readerFor(type)
                            .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                            .readValue(text);
        } catch (JacksonException malformed) {
            return null;
        }
    }

    public static String text(JsonNode value) {
        return value instanceof ValueNode && !(value instanceof NullNode) ? value.asString() : "";
    }

    public static String text(JsonNode parent, String field) {
        return text(parent.path(field));
    }

    public static String text(JsonNode parent, String field, String fallback) {
        String text = text(parent, field);
        return text.isEmpty() ? fallback : text;
    }

    public static int integer(JsonNode parent, String field, int fallback) {
        return parent.path(field).intValue(fallback);
    }

    public static boolean flag(JsonNode parent, String field) {
        return parent.path(field).booleanValue(false);
    }

    public static @Nullable Instant time(JsonNode parent, String field) {
        String text = text(parent, field);
        return text.isEmpty() ? null : Timestamps.parse(text);
    }

    public static <T> List<T> list(JsonNode array, Function<JsonNode, T> decoder) {
        if (array.isEmpty()) {
            return List.of();
        }
        List<T> decoded = new ArrayList<>(array.size());
        for (JsonNode item : array) {
            decoded.add(decoder.apply(item));
        }
        return List.copyOf(decoded);
    }

    public static List<String> strings(JsonNode array) {
        return list(array, Json::text);
    }

    public static <T> Map<String, T> map(JsonNode object, Function<JsonNode, T> decoder) {
        if (object.isEmpty()) {
            return Map.of();
        }
        Map<String, T> decoded = new HashMap<>();
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            decoded.put(field.getKey().intern(), decoder.apply(field.getValue()));
        }
        return Map.copyOf(decoded);
    }

    public static Map<String, String> stringMap(JsonNode object) {
        return map(object, Json::text);
    }

    /** The entry of {@code status.conditions} with this type, or a missing node. */
    public static JsonNode condition(JsonNode status, String type) {
        for (JsonNode condition : status.path("conditions")) {
            if (type.equals(text(condition, "type"))) {
                return condition;
            }
        }
        return MissingNode.getInstance();
    }

    public static boolean isTrue(JsonNode condition) {
        return text(condition, "status").equals("True");
    }
}
