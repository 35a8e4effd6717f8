package dev.careen.kube.model.pod;

import dev.careen.kube.meta.selector.Selector;
import dev.careen.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A topology spread constraint. */
public record TopologySpreadConstraint(
        int maxSkew,
        String topologyKey,
        Selector pods,
        List<String> matchLabelKeys,
        int minDomains,
        boolean honoursNodeAffinity,
        boolean honoursTaints) {

    static List<TopologySpreadConstraint> allIn(JsonNode constraints, boolean enforced) {
        List<TopologySpreadConstraint> found = new ArrayList<>();
        for (JsonNode json : constraints) {
            if (Json.text(json, "whenUnsatisfiable").equals("ScheduleAnyway") != enforced) {
                found.add(new TopologySpreadConstraint(
                        Json.integer(json, "maxSkew", 1),
                        Json.text(json, "topologyKey"),
                        Selector.from(json.path("labelSelector")),
                        Json.strings(json.path("matchLabelKeys")),
                        Json.integer(json, "minDomains", 1),
                        !Json.text(json, "nodeAffinityPolicy").equals("Ignore"),
                        Json.text(json, "nodeTaintsPolicy").equals("Honor")));
            }
        }
        return List.copyOf(found);
    }

    public Selector podsFor(Map<String, String> labels) {
        return matchLabelKeys.isEmpty()
                ? pods
                : pods.and(SchedulingConstraints.byLabelKeys(matchLabelKeys, "In", labels));
    }
}
