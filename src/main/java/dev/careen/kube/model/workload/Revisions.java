package dev.careen.kube.model.workload;

import dev.careen.util.Json;
import tools.jackson.databind.JsonNode;

/**
 * Which revision a StatefulSet gives a new pod.
 *
 * @param partition pods with a lower ordinal come from the current revision, and the others from the update
 */
public record Revisions(String current, String update, long partition) {
    public static final String LABEL = "controller-revision-hash";
    static final Revisions NONE = new Revisions("", "", 0);

    static Revisions from(JsonNode spec, JsonNode status) {
        JsonNode strategy = spec.path("updateStrategy");
        int kept = strategy.has("rollingUpdate")
                ? Json.integer(strategy.path("rollingUpdate"), "partition", 0)
                : Json.integer(status, "currentReplicas", 0);
        return new Revisions(
                Json.text(status, "currentRevision"),
                Json.text(status, "updateRevision"),
                Json.text(strategy, "type").equals("OnDelete")
                        ? 0
                        : (long) Json.integer(spec.path("ordinals"), "start", 0) + kept);
    }

    /** For the member with this name. Empty until the controller has seen the set. */
    public String of(String pod) {
        if (partition == 0) {
            return update;
        }
        String ordinal = pod.substring(pod.lastIndexOf('-') + 1);
        return ordinal.matches("\\d{1,10}") && Long.parseLong(ordinal) < partition ? current : update;
    }
}
