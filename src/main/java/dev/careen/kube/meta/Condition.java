package dev.careen.kube.meta;

import dev.careen.util.Json;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** An entry of {@code status.conditions}. */
public record Condition(String status, String reason, String message) {
    private static final String OUR_REASON = "Careen";
    private static final String OUR_MESSAGE = "Maintenance ";

    public static Map<String, Condition> byType(JsonNode conditions) {
        Map<String, Condition> found = new HashMap<>();
        for (JsonNode json : conditions) {
            found.put(
                    Json.text(json, "type"),
                    new Condition(Json.text(json, "status"), Json.text(json, "reason"), Json.text(json, "message")));
        }
        return Interned.once(Map.copyOf(found));
    }

    /** One of Careen's node conditions. Its reason and message tell it from anyone else's of the same type. */
    public static Condition ofMaintenance(String name, String phase, boolean holds) {
        return new Condition(holds ? "True" : "False", OUR_REASON + phase, OUR_MESSAGE + name);
    }

    /** The maintenance that published it, or empty. */
    public String maintenance() {
        return reason.startsWith(OUR_REASON) && message.startsWith(OUR_MESSAGE)
                ? message.substring(OUR_MESSAGE.length())
                : "";
    }
}
