package dev.careen.kube.model.pod;

import static java.util.stream.Collectors.joining;

import dev.careen.kube.meta.Marks;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The record on a surged pod that was taken out of its Services: enough to finish or undo that after a crash. It is
 * plain text, because the chart's admission policy has to read it.
 *
 * @param labels those that were removed
 * @param unlistedAt null until the EndpointSlices have been seen to agree
 */
public record WithdrawalMark(
        Map<String, String> labels, @Nullable Instant unlistedAt) {
    public static Optional<WithdrawalMark> on(Pod pod) {
        String text = pod.meta().annotation(Marks.WITHDRAWN);
        if (pod.surge() == null || text.isEmpty()) {
            return Optional.empty();
        }
        Map<String, String> labels = new TreeMap<>();
        for (String entry : text.split(",", -1)) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                labels.put(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        return Optional.of(new WithdrawalMark(labels, timeOrNull(pod.meta().annotation(Marks.UNLISTED_AT))));
    }

    public static String textOf(Map<String, String> labels) {
        return new TreeMap<>(labels)
                .entrySet().stream()
                        .map(label -> label.getKey() + "=" + label.getValue())
                        .collect(joining(","));
    }

    /** Without a readable time the wait starts again, which is safe. */
    private static @Nullable Instant timeOrNull(String text) {
        try {
            return text.isEmpty() ? null : Instant.parse(text);
        } catch (DateTimeParseException malformed) {
            return null;
        }
    }
}
