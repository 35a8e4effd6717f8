package dev.careen.kube.model.compute;

import dev.careen.util.Json;
import dev.careen.util.SharedTrees;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Quantities by resource name. A resource that is not named is unset, which is not the same as zero. */
public record Amounts(Map<String, Quantity> byName) {
    public static final Amounts NONE = new Amounts(Map.of());

    public Amounts {
        byName = Map.copyOf(byName);
    }

    public static Amounts from(JsonNode json) {
        return json.isEmpty() ? NONE : SharedTrees.once(json, each -> new Amounts(Json.map(each, Quantity::stored)));
    }

    public static Amounts of(String name, Quantity amount) {
        return new Amounts(Map.of(name, amount));
    }

    public boolean isEmpty() {
        return byName.isEmpty();
    }

    public SortedMap<String, Quantity> sorted() {
        return new TreeMap<>(byName);
    }

    public boolean has(String name) {
        return byName.containsKey(name);
    }

    /** Zero if unset. */
    public Quantity get(String name) {
        return byName.getOrDefault(name, Quantity.ZERO);
    }

    public Amounts plus(Amounts other) {
        return merged(other, Quantity::plus);
    }

    public Amounts minus(Amounts other) {
        return plus(other.times(-1));
    }

    public Amounts times(long factor) {
        Map<String, Quantity> scaled = new HashMap<>(byName);
        scaled.replaceAll((name, amount) -> amount.times(factor));
        return new Amounts(scaled);
    }

    public Amounts max(Amounts other) {
        return merged(other, Quantity::max);
    }

    /** These amounts, and the defaults of those that are unset. */
    public Amounts orElse(Amounts defaults) {
        return merged(defaults, (own, fallback) -> own);
    }

    /** Only the amounts above zero. */
    public Amounts positive() {
        return only(name -> get(name).exceeds(Quantity.ZERO));
    }

    public Amounts only(Predicate<String> names) {
        Map<String, Quantity> kept = new HashMap<>(byName);
        kept.keySet().removeIf(names.negate());
        return new Amounts(kept);
    }

    private Amounts merged(Amounts other, BinaryOperator<Quantity> both) {
        if (byName.isEmpty() || other.byName.isEmpty()) {
            return byName.isEmpty() ? other : this;
        }
        Map<String, Quantity> merged = new HashMap<>(byName);
        other.byName.forEach((name, amount) -> merged.merge(name, amount, both));
        return new Amounts(merged);
    }
}
