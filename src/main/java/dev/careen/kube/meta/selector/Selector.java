package dev.careen.kube.meta.selector;

import dev.careen.util.Json;
import dev.careen.util.SharedTrees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A label selector: every requirement must hold. */
public record Selector(List<Requirement> requirements) {
    public static final Selector EVERYTHING = new Selector(List.of());
    public static final Selector NOTHING = new Selector(List.of(new Requirement("", "In", List.of())));

    /** Reads kubectl's syntax, such as {@code pool in (a,b),!spot}. */
    public static Selector parse(String text) {
        return SelectorSyntax.parse(text);
    }

    /** Reads a LabelSelector: an absent one selects nothing, and an empty one everything. */
    public static Selector from(JsonNode json) {
        return json.isObject()
                ? SharedTrees.once(
                        json,
                        each -> ofLabels(each.path("matchLabels"))
                                .and(Json.list(each.path("matchExpressions"), Requirement::from)))
                : NOTHING;
    }

    /** Reads a plain map of labels, such as a {@code nodeSelector}. */
    public static Selector ofLabels(JsonNode labels) {
        return labels.isEmpty() ? EVERYTHING : SharedTrees.once(labels, each -> of(Json.stringMap(each)));
    }

    public static Selector of(Map<String, String> labels) {
        List<Requirement> requirements = new ArrayList<>();
        new TreeMap<>(labels).forEach((key, value) -> requirements.add(Requirement.equal(key, value)));
        return new Selector(List.copyOf(requirements));
    }

    public Selector and(List<Requirement> more) {
        return more.isEmpty()
                ? this
                : new Selector(
                        Stream.concat(requirements.stream(), more.stream()).toList());
    }

    public boolean matches(Map<String, String> labels) {
        for (Requirement requirement : requirements) {
            if (!requirement.matches(labels)) {
                return false;
            }
        }
        return true;
    }

    /** A label that all that it selects has, with one of the requirement's values. Null if there is no such label. */
    public @Nullable Requirement neededLabel() {
        for (Requirement requirement : requirements) {
            if (requirement.operator().equals("In")) {
                return requirement;
            }
        }
        return null;
    }

    public boolean mentions(String key) {
        return requirements.stream().anyMatch(requirement -> requirement.key().equals(key));
    }
}
