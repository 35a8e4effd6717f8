package dev.careen.kube.meta;

import com.github.benmanes.caffeine.cache.Interner;

/** Holds equal values once: the replicas of a workload have the same labels, owner and spec. */
public final class Interned {
    private static final Interner<Object> VALUES = Interner.newWeakInterner();

    private Interned() {}

    @SuppressWarnings("unchecked")
    public // What equals a record or an immutable collection is of the same type.
    static <T> T once(T value) {
        return (T) VALUES.intern(value);
    }
}
