package dev.careen.cluster.model;

import com.github.benmanes.caffeine.cache.Interner;

/** Holds equal values once: the replicas of a workload have the same labels, owner and spec. */
final class Shared {
    private static final Interner<Object> VALUES = Interner.newWeakInterner();

    private Shared() {}

    @SuppressWarnings("unchecked") // What equals a record or an immutable collection is of the same type.
    static <T> T once(T value) {
        return (T) VALUES.intern(value);
    }
}
