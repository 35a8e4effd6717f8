package dev.careen.quota;

import dev.careen.cluster.model.Amounts;
import dev.careen.cluster.model.Quantity;
import java.util.List;

/** A key of a quota that has too little left for what is requested. */
record Shortfall(String key, Quantity hard, Quantity used, Quantity requested) {
    /** Only a key that grows can fall short, however far over its limit it already is. */
    static List<Shortfall> of(Amounts hard, Amounts used, Amounts growth) {
        return growth.positive().sorted().entrySet().stream()
                .map(grown -> new Shortfall(
                        grown.getKey(), hard.get(grown.getKey()), used.get(grown.getKey()), grown.getValue()))
                .filter(each -> each.missing().exceeds(Quantity.ZERO))
                .toList();
    }

    Quantity missing() {
        return requested.plus(used).minus(hard);
    }

    @Override
    public String toString() {
        return "%s is short by %s (requested %s, used %s, hard %s)".formatted(key, missing(), requested, used, hard);
    }
}
