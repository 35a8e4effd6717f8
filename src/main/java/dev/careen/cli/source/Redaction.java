package dev.careen.cli.source;

import dev.careen.util.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Removes the values that may be secret, wherever they are nested, and leaves all else for the planner to read. */
final class Redaction {
    /** As lists only, because a label may have such a name too. */
    private static final List<String> LISTS =
            List.of("command", "args", "httpHeaders", "mountOptions", "managedFields");

    /** What a container wrote as it ended, and the free-form settings of volume drivers. */
    private static final Map<String, String> FIELD_BY_PARENT =
            Map.of("terminated", "message", "csi", "volumeAttributes", "flexVolume", "options");

    private static final Set<String> HOLD_DATA = Set.of("Secret", "ConfigMap");

    /** Annotations in which tools keep a copy of the object, or that say they hold a credential. */
    private static final Pattern TELLING_KEY =
            Pattern.compile("applied|original|secret|token|password|credential", Pattern.CASE_INSENSITIVE);

    private Redaction() {}

    /** Changes the object, whose {@code kind} must be set. */
    static ObjectNode of(ObjectNode object) {
        if (HOLD_DATA.contains(Json.text(object, "kind"))) {
            object.remove(List.of("data", "stringData", "binaryData"));
            object.withObjectProperty("metadata").remove("annotations");
        }
        redact("", object);
        return object;
    }

    private static void redact(String name, JsonNode json) {
        if (!(json instanceof ObjectNode fields)) {
            json.forEach(item -> redact(name, item));
            return;
        }
        switch (name) {
            case "env" -> fields.remove("value");
            case "annotations" -> fields.properties().removeIf(each -> mayHoldSecret(each.getKey(), each.getValue()));
            default ->
                fields.remove(LISTS.stream()
                        .filter(list -> fields.path(list).isArray())
                        .toList());
        }
        Optional.ofNullable(FIELD_BY_PARENT.get(name)).ifPresent(fields::remove);
        fields.forEachEntry(Redaction::redact);
    }

    /** Careen's own marks are JSON too, but hold nothing of a pod's spec. */
    private static boolean mayHoldSecret(String key, JsonNode value) {
        String text = Json.text(value).strip();
        boolean isDocument = text.startsWith("{") || text.startsWith("[") || text.contains("\n");
        return !key.startsWith("careen.dev/")
                && (isDocument || TELLING_KEY.matcher(key).find());
    }
}
