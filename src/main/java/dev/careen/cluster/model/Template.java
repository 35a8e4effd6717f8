package dev.careen.cluster.model;

import dev.careen.cluster.Json;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** What a workload makes its pods from. {@code nodeName} is empty unless the template names a node. */
public record Template(Map<String, String> labels, String nodeName, PodSpec spec) {
    public static Template from(JsonNode json) {
        return new Template(
                Shared.once(Json.stringMap(json.at("/metadata/labels"))),
                Json.text(json.path("spec"), "nodeName"),
                PodSpec.from(json.path("spec")));
    }
}
