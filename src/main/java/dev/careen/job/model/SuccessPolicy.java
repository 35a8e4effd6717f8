package dev.careen.job.model;

import static java.util.Objects.requireNonNullElse;

import dev.careen.util.Json;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** An indexed Job's {@code successPolicy}: it may succeed before all its indexes have. */
public record SuccessPolicy(List<Rule> rules) {
    /** Without {@code indexes} any count, and without {@code count} all of them must have succeeded. */
    record Rule(@Nullable Indexes indexes, @Nullable Integer count) {
        boolean isMetBy(Indexes succeeded, int limit) {
            if (indexes == null) {
                return count != null && succeeded.size() >= count;
            }
            Indexes named = indexes.below(limit);
            return named.size() > 0 && named.sharedWith(succeeded) >= requireNonNullElse(count, named.size());
        }
    }

    static SuccessPolicy from(JsonNode policy) {
        return new SuccessPolicy(Json.list(
                policy.path("rules"),
                rule -> new Rule(
                        rule.hasNonNull("succeededIndexes") ? Indexes.parse(Json.text(rule, "succeededIndexes")) : null,
                        Job.optional(rule, "succeededCount"))));
    }

    /** The position of the first rule that is met. */
    public OptionalInt firstMetBy(Indexes succeeded, int limit) {
        return IntStream.range(0, rules.size())
                .filter(position -> rules.get(position).isMetBy(succeeded, limit))
                .findFirst();
    }
}
