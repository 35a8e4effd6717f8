package dev.careen.kube.model.pod;

import dev.careen.kube.meta.ObjectMeta;
import dev.careen.util.Json;
import dev.careen.util.SharedTrees;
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
                ObjectMeta.labelsIn(json.path("metadata")),
                Json.text(json.path("spec"), "nodeName"),
                SharedTrees.once(json.path("spec"), PodSpec::from),
                digestOf(json));
    }

    private static int digestOf(JsonNode json) {
        return json.isContainer() ? SharedTrees.once(json, PodTemplate::digestOfParts) : json.hashCode();
    }

    /** Unlike a tree's own hash, it changes when two fields swap their values. */
    private static int digestOfParts(JsonNode json) {
        int digest = 1;
        for (Map.Entry<String, JsonNode> field : json.properties()) {
            digest = 31 * digest + field.getKey().hashCode();
        }
        for (JsonNode value : json) {
            digest = Integer.rotateLeft(digest * 0x9E3779B9, 15) + digestOf(value);
        }
        return digest;
    }
}
