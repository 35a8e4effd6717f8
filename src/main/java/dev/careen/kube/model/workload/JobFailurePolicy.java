package dev.careen.kube.model.workload;

import dev.careen.kube.meta.Marks;
import dev.careen.util.Json;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What losing a pod costs a Job.
 *
 * @param retriesLeft how many more pods may fail before the Job does
 * @param onDisruption the action of the pod failure policy's rule for evicted pods, or empty
 */
public record JobFailurePolicy(String managedBy, int retriesLeft, String onDisruption) {
    static JobFailurePolicy from(JsonNode spec, JsonNode status) {
        String onDisruption = spec.at("/podFailurePolicy/rules")
                .valueStream()
                .filter(rule -> rule.path("onPodConditions")
                        .valueStream()
                        .anyMatch(pattern -> Json.text(pattern, "type").equals("DisruptionTarget")
                                && Json.text(pattern, "status", "True").equals("True")))
                .map(rule -> Json.text(rule, "action"))
                .findFirst()
                .orElse("");
        int retriesLeft = Json.integer(spec, "backoffLimit", 6) - Json.integer(status, "failed", 0);
        return new JobFailurePolicy(Json.text(spec, "managedBy"), retriesLeft, onDisruption);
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
        return Math.max(0, Math.min(parallelism, Json.integer(spec, "completions", 1) - succeeded));
    }

    public boolean isRunByCareen() {
        return managedBy.equals(Marks.JOB_MANAGER);
    }
}
