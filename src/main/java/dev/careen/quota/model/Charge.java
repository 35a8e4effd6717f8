package dev.careen.quota.model;

import dev.careen.kube.meta.selector.Requirement;
import dev.careen.kube.model.compute.Amounts;
import java.util.function.Predicate;

/** What something costs, by quota key, and which scopes it meets. */
public record Charge(Amounts amounts, Predicate<Requirement> meets) {
    /** The charge of an object that only quotas without scopes count. */
    static Charge unscoped(Amounts amounts) {
        return new Charge(amounts, scope -> false);
    }

    public Charge times(long count) {
        return new Charge(amounts.times(count), meets);
    }
}
