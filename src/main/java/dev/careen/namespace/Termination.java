package dev.careen.namespace;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.util.Json;
import dev.careen.util.Text;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** How far a namespace's deletion has come, and what holds it up. */
@Schema(name = "NamespaceTermination")
@JsonInclude(JsonInclude.Include.NON_NULL)
record Termination(
        @Schema(description = "Active or Terminating; Deleted once finalizing has removed it")
        String phase,

        @Schema(description = "The longest grace period of its unfinished pods; 0 once that much time has passed")
        long estimateSeconds,

        @Schema(description = "Its `spec.finalizers`") List<String> finalizers,

        @Schema(description = "At most 5000, those with finalizers first")
        List<Remaining> remaining,

        @Schema(description = "How many remain in all, by resource")
        Map<String, Long> counts,

        @Schema(description = "The group versions that do not answer")
        List<String> unavailableApis,

        List<Content.Unlisted> unlisted,

        @Schema(description = "What holds it up, and what to do")
        List<String> causes,

        @Schema(description = "After finalizing: whether the token is gone") @Nullable
        Boolean finalized,

        @Schema(description = "After finalizing: what this call deleted, by resource") @Nullable
        Map<String, Long> deleted) {

    private static final int MOST_SHOWN = 5000;

    @Schema(name = "RemainingObject")
    record Remaining(String resource, String name, List<String> finalizers) {}

    static Termination of(JsonNode namespace, Content content, Instant now) {
        return report(namespace, content, now, null, null);
    }

    /** The report after an attempt to finalize. A namespace that has gone is an empty object. */
    static Termination after(
            JsonNode namespace, Content content, Instant now, boolean finalized, Collection<RemainingObject> deleted) {
        return report(namespace, content, now, finalized, counted(deleted));
    }

    private static Termination report(
            JsonNode namespace,
            Content content,
            Instant now,
            @Nullable Boolean finalized,
            @Nullable Map<String, Long> deleted) {
        ObjectMeta meta = ObjectMeta.from(namespace);
        List<String> tokens = tokensOf(namespace);
        boolean released = Boolean.TRUE.equals(finalized)
                && tokens.isEmpty()
                && meta.finalizers().isEmpty();
        return new Termination(
                released ? "Deleted" : Json.text(namespace.path("status"), "phase"),
                estimate(meta, content, now),
                tokens,
                content.objects().stream()
                        .sorted(comparing(each -> each.meta().finalizers().isEmpty()))
                        .limit(MOST_SHOWN)
                        .map(each -> new Remaining(
                                each.resource().toString(),
                                each.meta().name(),
                                each.meta().finalizers()))
                        .toList(),
                counted(content.objects()),
                content.unavailableApis(),
                content.unlisted(),
                meta.isTerminating() && !released ? causes(meta, tokens, content) : List.of(),
                finalized,
                deleted);
    }

    static List<String> tokensOf(JsonNode namespace) {
        return Json.strings(namespace.at("/spec/finalizers"));
    }

    private static long estimate(ObjectMeta namespace, Content content, Instant now) {
        long longest = content.objects().stream()
                .mapToLong(RemainingObject::graceSeconds)
                .max()
                .orElse(0);
        Instant since = namespace.deleted();
        return since != null && Duration.between(since, now).toSeconds() >= longest ? 0 : longest;
    }

    private static List<String> causes(ObjectMeta namespace, List<String> tokens, Content content) {
        List<String> causes = new ArrayList<>(Causes.in(content));
        if (causes.isEmpty() && !tokens.isEmpty()) {
            causes.add("It is empty, and waits for %s to leave spec.finalizers. Finalize it with that token."
                    .formatted(Text.some(tokens)));
        }
        if (!namespace.finalizers().isEmpty()) {
            causes.add("The namespace itself has %s in metadata.finalizers, for that controller to remove."
                    .formatted(Text.some(namespace.finalizers())));
        }
        return causes;
    }

    private static Map<String, Long> counted(Collection<RemainingObject> objects) {
        return objects.stream().collect(groupingBy(each -> each.resource().toString(), TreeMap::new, counting()));
    }
}
