package dev.careen.job.model;

import dev.careen.util.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** How often a pod's index had failed before it, under {@code backoffLimitPerIndex}. Each pod hands this to the next. */
public record Tries(int counted, int ignored) {
    public static final Tries NONE = new Tries(0, 0);

    private static final String COUNTED = "batch.kubernetes.io/job-index-failure-count";
    private static final String IGNORED = "batch.kubernetes.io/job-index-ignored-failure-count";

    static Tries from(JsonNode annotations) {
        return new Tries(count(annotations, COUNTED), count(annotations, IGNORED));
    }

    private static int count(JsonNode annotations, String key) {
        String text = Json.text(annotations, key);
        return text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    }

    public void writeTo(ObjectNode annotations) {
        annotations.put(COUNTED, Integer.toString(counted)).remove(IGNORED);
        if (ignored > 0) {
            annotations.put(IGNORED, Integer.toString(ignored));
        }
    }

    public int total() {
        return counted + ignored;
    }

    Tries after(JobPod.Fate fate) {
        return new Tries(
                counted + (fate == JobPod.Fate.FAILED ? 1 : 0), ignored + (fate == JobPod.Fate.IGNORED ? 1 : 0));
    }
}
