package dev.careen.quota.model;

import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.compute.Quantity;
import java.util.List;

/** A key of a quota that has too little left for what is requested. */
public record ExceededKey(String key, Quantity hard, Quantity used, Quantity requested) {
    /** Only a key that grows can fall short, however far over its limit it already is. */
    public static List<ExceededKey> of(Amounts hard, Amounts used, Amounts growth) {
        return growth.positive().sorted().entrySet().stream()
                .map(grown -> new ExceededKey(
                        grown.getKey(), hard.get(grown.getKey()), used.get(grown.getKey()), grown.getValue()))
                .filter(each -> each.missing().exceeds(Quantity.ZERO))
                .toList();
    }

    public Quantity missing() {
        return requested.plus(used).minus(hard);
    }

    @Override
    public String toString() {
        return "%s is short by %s (requested %s, used %s, hard %s)".formatted(key, missing(), requested, used, hard);
    }
}
