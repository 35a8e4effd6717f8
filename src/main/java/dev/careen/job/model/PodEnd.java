package dev.careen.job.model;

import dev.careen.util.Json;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What a failure policy can see of a failed pod.
 *
 * @param errors the containers that exited with another code than 0, init containers last
 */
public record PodEnd(List<Exit> errors, Set<Condition> conditions) {
    private static final PodEnd NONE = new PodEnd(List.of(), Set.of());

    record Exit(String container, int code) {}

    record Condition(String type, String status) {
        static Condition from(JsonNode json) {
            return new Condition(Json.text(json, "type"), Json.text(json, "status", "True"));
        }
    }

    static PodEnd from(JsonNode status) {
        if (!Json.text(status, "phase").equals("Failed")) {
            return NONE;
        }
        return new PodEnd(
                Stream.of("containerStatuses", "initContainerStatuses")
                        .flatMap(field -> status.path(field).valueStream())
                        .map(each -> new Exit(
                                Json.text(each, "name"), Json.integer(each.at("/state/terminated"), "exitCode", 0)))
                        .filter(exit -> exit.code() != 0)
                        .toList(),
                Set.copyOf(Json.list(status.path("conditions"), Condition::from)));
    }
}
