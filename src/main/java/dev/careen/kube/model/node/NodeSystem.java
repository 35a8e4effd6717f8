package dev.careen.kube.model.node;

import dev.careen.util.Json;
import tools.jackson.databind.JsonNode;

/** What a node runs. A part that its kubelet does not report is empty. */
public record NodeSystem(String bootID, String kernel, String kubelet) {
    public static final NodeSystem UNKNOWN = new NodeSystem("", "", "");

    static NodeSystem from(JsonNode nodeInfo) {
        return new NodeSystem(
                Json.text(nodeInfo, "bootID"),
                Json.text(nodeInfo, "kernelVersion").intern(),
                Json.text(nodeInfo, "kubeletVersion").intern());
    }

    /** False if either ID is unknown. */
    public boolean hasRebootedSince(String earlier) {
        return !bootID.isEmpty() && !earlier.isEmpty() && !bootID.equals(earlier);
    }
}
