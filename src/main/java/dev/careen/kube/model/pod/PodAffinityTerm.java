package dev.careen.kube.model.pod;

import dev.careen.kube.meta.selector.Selector;
import dev.careen.util.Json;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A required term of pod affinity or anti-affinity. An absent namespace selector is {@link Selector#NOTHING}. */
public record PodAffinityTerm(
        Selector pods,
        String topologyKey,
        List<String> namespaces,
        Selector namespaceSelector,
        List<String> matchLabelKeys,
        List<String> mismatchLabelKeys) {

    static PodAffinityTerm from(JsonNode json) {
        return new PodAffinityTerm(
                Selector.from(json.path("labelSelector")),
                Json.text(json, "topologyKey"),
                Json.strings(json.path("namespaces")),
                Selector.from(json.path("namespaceSelector")),
                Json.strings(json.path("matchLabelKeys")),
                Json.strings(json.path("mismatchLabelKeys")));
    }

    public boolean selectsNamespaces() {
        return !namespaceSelector.equals(Selector.NOTHING);
    }

    public boolean isCrossNamespace() {
        return !namespaces.isEmpty() || selectsNamespaces();
    }

    /** The selector of a new pod with these labels. A stored pod's already includes its label keys. */
    public Selector podsFor(Map<String, String> labels) {
        if (matchLabelKeys.isEmpty() && mismatchLabelKeys.isEmpty()) {
            return pods;
        }
        return pods.and(SchedulingConstraints.byLabelKeys(matchLabelKeys, "In", labels))
                .and(SchedulingConstraints.byLabelKeys(mismatchLabelKeys, "NotIn", labels));
    }
}
