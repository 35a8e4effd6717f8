package dev.careen.quota;

import dev.careen.cluster.model.Amounts;
import dev.careen.cluster.model.Requirement;
import java.util.function.Predicate;

/** What something costs, by quota key, and which scopes it meets. */
record Charge(Amounts amounts, Predicate<Requirement> meets) {
    /** The charge of an object that only quotas without scopes count. */
    static Charge unscoped(Amounts amounts) {
        return new Charge(amounts, scope -> false);
    }

    Charge times(long count) {
        return new Charge(amounts.times(count), meets);
    }
}
