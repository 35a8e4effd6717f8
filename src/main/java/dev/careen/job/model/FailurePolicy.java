package dev.careen.job.model;

import dev.careen.util.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A Job's {@code podFailurePolicy}. The first rule that matches a failed pod decides. */
public record FailurePolicy(List<Rule> rules) {
    public enum Action {
        Count,
        Ignore,
        FailIndex,
        FailJob
    }

    /**
     * A rule looks either at exit codes or at conditions.
     *
     * @param container empty for any
     * @param in whether {@code codes} are those that match, or those that do not
     * @param conditions the status that matches, by type
     */
    record Rule(
            int index,
            Action action,
            String container,
            boolean in,
            Set<Integer> codes,
            List<PodEnd.Condition> conditions) {
        /** What about the pod matches. */
        Optional<String> evidenceIn(JobPod pod) {
            if (codes.isEmpty()) {
                return conditions.stream()
                        .filter(pod.end().conditions()::contains)
                        .findFirst()
                        .map(condition -> "Pod " + pod.meta().key() + " has condition " + condition.type());
            }
            return pod.end().errors().stream()
                    .filter(exit -> (container.isEmpty() || container.equals(exit.container()))
                            && codes.contains(exit.code()) == in)
                    .findFirst()
                    .map(exit -> "Container %s for pod %s failed with exit code %d"
                            .formatted(exit.container(), pod.meta().key(), exit.code()));
        }
    }

    public record Match(Action action, String message) {}

    private static final Match NO_RULE = new Match(Action.Count, "");

    /** A rule with an action of a later Kubernetes is skipped, as the API asks of its clients. */
    static FailurePolicy from(JsonNode policy) {
        JsonNode rules = policy.path("rules");
        return new FailurePolicy(IntStream.range(0, rules.size())
                .boxed()
                .flatMap(index -> Stream.of(Action.values())
                        .filter(action -> action.name().equals(Json.text(rules.path(index), "action")))
                        .map(action -> rule(index, action, rules.path(index))))
                .toList());
    }

    private static Rule rule(int index, Action action, JsonNode json) {
        JsonNode exit = json.path("onExitCodes");
        return new Rule(
                index,
                action,
                Json.text(exit, "containerName"),
                Json.text(exit, "operator").equals("In"),
                Set.copyOf(Json.list(exit.path("values"), JsonNode::intValue)),
                Json.list(json.path("onPodConditions"), PodEnd.Condition::from));
    }

    public Match on(JobPod failed) {
        return rules.stream()
                .flatMap(rule -> rule.evidenceIn(failed).stream()
                        .map(evidence -> new Match(
                                rule.action(),
                                "%s matching %s rule at index %d".formatted(evidence, rule.action(), rule.index()))))
                .findFirst()
                .orElse(NO_RULE);
    }
}
