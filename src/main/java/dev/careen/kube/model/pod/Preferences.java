package dev.careen.kube.model.pod;

import dev.careen.kube.model.node.NodeAffinity;
import dev.careen.util.Json;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * The soft rules of a pod, by which the scheduler scores the nodes that would take it.
 *
 * @param pods its preferred pod affinity, and with negative weights its preferred anti-affinity
 * @param spread its constraints that say ScheduleAnyway
 */
public record Preferences(
        List<Weighted<NodeAffinity.Term>> nodes,
        List<Weighted<PodAffinityTerm>> pods,
        List<TopologySpreadConstraint> spread) {
    private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

    public record Weighted<T>(int weight, T term) {}

    static Preferences from(JsonNode spec) {
        JsonNode affinity = spec.path("affinity");
        List<Weighted<PodAffinityTerm>> pods = new ArrayList<>(podTerms(affinity.path("podAffinity"), 1));
        pods.addAll(podTerms(affinity.path("podAntiAffinity"), -1));
        return new Preferences(
                Json.list(
                        affinity.path("nodeAffinity").path(PREFERRED),
                        json -> new Weighted<>(
                                Json.integer(json, "weight", 1), NodeAffinity.Term.from(json.path("preference")))),
                List.copyOf(pods),
                TopologySpreadConstraint.allIn(spec.path("topologySpreadConstraints"), false));
    }

    private static List<Weighted<PodAffinityTerm>> podTerms(JsonNode rules, int sign) {
        return Json.list(
                rules.path(PREFERRED),
                json -> new Weighted<>(
                        sign * Json.integer(json, "weight", 1), PodAffinityTerm.from(json.path("podAffinityTerm"))));
    }
}
