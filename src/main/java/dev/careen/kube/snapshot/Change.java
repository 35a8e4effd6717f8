package dev.careen.kube.snapshot;

import org.jspecify.annotations.Nullable;

/** One object in the place of another with the same key. Null is none. */
public record Change<T>(
        String key, @Nullable T old, @Nullable T next) {}
