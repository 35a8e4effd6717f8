package dev.careen.cluster.model;

import dev.careen.cluster.Json;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** An entry of {@code status.conditions}. */
public record Condition(String status, String reason, String message) {
    static Map<String, Condition> byType(JsonNode conditions) {
        Map<String, Condition> found = new HashMap<>();
        for (JsonNode json : conditions) {
            found.put(
                    Json.text(json, "type"),
                    new Condition(Json.text(json, "status"), Json.text(json, "reason"), Json.text(json, "message")));
        }
        return Shared.once(Map.copyOf(found));
    }
}
