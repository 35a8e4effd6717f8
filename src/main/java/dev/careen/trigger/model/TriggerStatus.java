package dev.careen.trigger.model;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a trigger remembers, so that each occurrence starts one maintenance however often Careen restarts.
 *
 * @param state Watching, TooManyMatching, Held or Invalid
 * @param lastScheduled the latest time of the schedule that has been dealt with
 */
public record TriggerStatus(
        String state,
        String message,
        int matching,
        List<Occurrence> occurrences,
        @Nullable Instant lastScheduled) {
    /** It lasts until the node is seen not to match. */
    public record Occurrence(String node, Instant since, boolean started) {}

    public static final String WATCHING = "Watching";
    public static final String TOO_MANY = "TooManyMatching";
    public static final TriggerStatus NONE = new TriggerStatus("", "", 0, List.of(), null);

    public TriggerStatus {
        state = requireNonNullElse(state, "");
        message = requireNonNullElse(message, "");
        occurrences = requireNonNullElse(occurrences, List.of());
    }

    public TriggerStatus saying(String nowState, String why) {
        return new TriggerStatus(nowState, why, matching, occurrences, lastScheduled);
    }
}
