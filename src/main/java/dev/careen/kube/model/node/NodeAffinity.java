package dev.careen.kube.model.node;

import dev.careen.kube.meta.selector.Requirement;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.util.Json;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Alternative terms over a node's labels and name. With no terms, any node will do. */
public record NodeAffinity(List<Term> terms) {
    public static final NodeAffinity ANY = new NodeAffinity(List.of());

    /** One alternative. An empty one matches no node. */
    public record Term(Selector labels, Selector fields) {
        public static Term from(JsonNode json) {
            return new Term(
                    new Selector(Json.list(json.path("matchExpressions"), Requirement::from)),
                    new Selector(Json.list(json.path("matchFields"), Requirement::from)));
        }

        public boolean matches(Node node) {
            return fields.requirements().isEmpty()
                    ? !labels.requirements().isEmpty()
                            && labels.matches(node.meta().labels())
                    : labels.matches(node.meta().labels()) && fields.matches(Map.of("metadata.name", node.name()));
        }
    }

    public static NodeAffinity from(JsonNode nodeSelector) {
        return nodeSelector.isEmpty()
                ? ANY
                : new NodeAffinity(Json.list(nodeSelector.path("nodeSelectorTerms"), Term::from));
    }

    public boolean matches(Node node) {
        for (Term term : terms) {
            if (term.matches(node)) {
                return true;
            }
        }
        return terms.isEmpty();
    }
}
