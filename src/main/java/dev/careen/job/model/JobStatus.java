package dev.careen.job.model;

import dev.careen.util.Json;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A Job's {@code status}. */
public record JobStatus(
        PodCounts tally,
        int active,
        int ready,
        int terminating,
        @Nullable Instant started,
        @Nullable Instant completed,
        Conditions conditions) {

    public static final JobStatus NONE = from(Json.object());

    static JobStatus from(JsonNode json) {
        return new JobStatus(
                new PodCounts(
                        Json.integer(json, "succeeded", 0),
                        Json.integer(json, "failed", 0),
                        Json.strings(json.at("/uncountedTerminatedPods/succeeded")),
                        Json.strings(json.at("/uncountedTerminatedPods/failed")),
                        Indexes.parse(Json.text(json, "completedIndexes")),
                        Indexes.parse(Json.text(json, "failedIndexes"))),
                Json.integer(json, "active", 0),
                Json.integer(json, "ready", 0),
                Json.integer(json, "terminating", 0),
                Json.time(json, "startTime"),
                Json.time(json, "completionTime"),
                Conditions.from(json.path("conditions")));
    }

    /** For a merge patch, in which null removes a field. */
    public ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("succeeded", tally.succeeded())
                .put("failed", tally.failed())
                .put("completedIndexes", tally.indexes().toString())
                .put("active", active)
                .put("ready", ready)
                .put("terminating", terminating)
                .put("startTime", Objects.toString(started, null))
                .put("completionTime", Objects.toString(completed, null))
                .set("conditions", conditions.toJson());
        json.putObject("uncountedTerminatedPods")
                .set("succeeded", Json.tree(tally.pendingSucceeded()))
                .set("failed", Json.tree(tally.pendingFailed()));
        return json;
    }
}
