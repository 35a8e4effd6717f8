package dev.careen.kube.model.pod;

import dev.careen.kube.meta.Interned;
import dev.careen.util.Json;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * What a workload makes its pods from.
 *
 * @param nodeName empty unless the template names a node
 * @param digest differs if any part of the template does, also one that is not kept
 */
public record PodTemplate(Map<String, String> labels, String nodeName, PodSpec spec, int digest) {
    public static PodTemplate from(JsonNode json) {
        return new PodTemplate(
                Interned.once(Json.stringMap(json.at("/metadata/labels"))),
                Json.text(json.path("spec"), "nodeName"),
                PodSpec.from(json.path("spec")),
                json.toString().hashCode());
    }
}
