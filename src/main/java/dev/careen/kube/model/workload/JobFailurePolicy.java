package dev.careen.kube.model.workload;

import dev.careen.kube.meta.Marks;
import dev.careen.kube.model.pod.Pod;
import dev.careen.util.Json;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What losing a pod costs a Job.
 *
 * @param retriesLeft how many more pods may fail before the Job does
 * @param onDisruption the action of the pod failure policy's rule for evicted pods, or empty
 * @param retriesPerIndex its {@code backoffLimitPerIndex}, or -1
 */
public record JobFailurePolicy(String managedBy, int retriesLeft, String onDisruption, int retriesPerIndex) {
    /** What a container exits with when it does not handle SIGTERM, or is killed after it. */
    private static final List<Integer> EVICTED_EXIT_CODES = List.of(137, 143);

    static JobFailurePolicy from(JsonNode spec, JsonNode status) {
        String onDisruption = spec.path("podFailurePolicy")
                .path("rules")
                .valueStream()
                .filter(JobFailurePolicy::matchesEviction)
                .map(rule -> Json.text(rule, "action"))
                .findFirst()
                .orElse("");
        int perIndex = Json.integer(spec, "backoffLimitPerIndex", -1);
        int retriesLeft = Json.integer(spec, "backoffLimit", perIndex < 0 ? 6 : Integer.MAX_VALUE)
                - Json.integer(status, "failed", 0);
        return new JobFailurePolicy(Json.text(spec, "managedBy"), retriesLeft, onDisruption, perIndex);
    }

    /** The first rule that matches wins. A rule on exit codes counts if it may do harm, or is sure to ignore. */
    private static boolean matchesEviction(JsonNode rule) {
        JsonNode exit = rule.path("onExitCodes");
        if (exit.isObject()) {
            List<Integer> values = Json.list(exit.path("values"), value -> value.intValue(0));
            long matching = EVICTED_EXIT_CODES.stream()
                    .filter(code ->
                            values.contains(code) == Json.text(exit, "operator").equals("In"))
                    .count();
            return matching >= (Json.text(rule, "action").equals("Ignore") ? EVICTED_EXIT_CODES.size() : 1);
        }
        return rule.path("onPodConditions")
                .valueStream()
                .anyMatch(pattern -> Json.text(pattern, "type").equals("DisruptionTarget")
                        && Json.text(pattern, "status", "True").equals("True"));
    }

    /** Whether losing this pod fails its index for good, so that no other pod runs it. */
    public boolean failsIndexOf(Pod pod) {
        String failures = pod.meta().annotation("batch.kubernetes.io/job-index-failure-count");
        int soFar = failures.matches("\\d{1,9}") ? Integer.parseInt(failures) : 0;
        return onDisruption.equals("FailIndex")
                || (retriesPerIndex >= 0
                        && soFar >= retriesPerIndex
                        && !onDisruption.equals("Ignore")
                        && !isRunByCareen());
    }

    /** How many there are in a list like {@code 0,2-4}. */
    private static int countOf(String indexes) {
        return Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?")
                .matcher(indexes)
                .results()
                .mapToInt(range -> range.group(2) == null
                        ? 1
                        : Integer.parseInt(range.group(2)) - Integer.parseInt(range.group(1)) + 1)
                .sum();
    }

    static int wanted(JsonNode spec, JsonNode status) {
        boolean ended = Stream.of("Complete", "Failed", "FailureTarget", "SuccessCriteriaMet")
                .anyMatch(type -> Json.isTrue(Json.condition(status, type)));
        if (ended || Json.flag(spec, "suspend")) {
            return 0;
        }
        int parallelism = Json.integer(spec, "parallelism", 1);
        int succeeded = Json.integer(status, "succeeded", 0);
        if (!spec.hasNonNull("completions")) {
            return succeeded > 0 ? 0 : parallelism;
        }
        return Math.max(
                0,
                Math.min(
                        parallelism,
                        Json.integer(spec, "completions", 1)
                                - succeeded
                                - countOf(Json.text(status, "failedIndexes"))));
    }

    public boolean isRunByCareen() {
        return managedBy.equals(Marks.JOB_MANAGER);
    }
}
