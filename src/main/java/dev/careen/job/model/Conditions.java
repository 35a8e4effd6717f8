package dev.careen.job.model;

import dev.careen.util.Json;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** A Job's conditions, in their order. */
public record Conditions(List<Entry> all) {
    public static final String COMPLETE = "Complete";
    public static final String FAILED = "Failed";
    public static final String SUCCEEDING = "SuccessCriteriaMet";
    public static final String FAILING = "FailureTarget";
    public static final String SUSPENDED = "Suspended";

    public record Entry(
            String type,
            String status,
            String reason,
            String message,
            @Nullable Instant since) {
        public boolean isTrue() {
            return status.equals("True");
        }
    }

    static Conditions from(JsonNode conditions) {
        return new Conditions(Json.list(
                conditions,
                json -> new Entry(
                        Json.text(json, "type"),
                        Json.text(json, "status"),
                        Json.text(json, "reason"),
                        Json.text(json, "message"),
                        Json.time(json, "lastTransitionTime"))));
    }

    /** The condition of this type, if it is True. */
    public Optional<Entry> find(String type) {
        return all.stream()
                .filter(entry -> entry.type().equals(type) && entry.isTrue())
                .findFirst();
    }

    public boolean has(String type) {
        return find(type).isPresent();
    }

    /** How the Job will end, once that is decided. It is never withdrawn. */
    public Optional<Entry> verdict() {
        return find(FAILING).or(() -> find(SUCCEEDING));
    }

    public boolean isFinished() {
        return has(COMPLETE) || has(FAILED);
    }

    /** Changes a condition only if its truth differs, so that its time stays that of the transition. */
    public Conditions with(String type, boolean holds, String reason, String message, Instant now) {
        if (has(type) == holds) {
            return this;
        }
        Stream<Entry> others = all.stream().filter(entry -> !entry.type().equals(type));
        var changed = new Entry(type, holds ? "True" : "False", reason, message, now);
        return new Conditions(Stream.concat(others, Stream.of(changed)).toList());
    }

    ArrayNode toJson() {
        ArrayNode json = Json.MAPPER.createArrayNode();
        for (Entry entry : all) {
            json.addObject()
                    .put("type", entry.type())
                    .put("status", entry.status())
                    .put("reason", entry.reason())
                    .put("message", entry.message())
                    .put("lastProbeTime", Objects.toString(entry.since(), null))
                    .put("lastTransitionTime", Objects.toString(entry.since(), null));
        }
        return json;
    }
}
