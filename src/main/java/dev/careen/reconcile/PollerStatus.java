package dev.careen.reconcile;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The state of a poller. */
public record PollerStatus(
        boolean ready,
        boolean bootstrapped,
        int consecutiveFailures,
        @Nullable String lastError,
        @Nullable Instant lastSuccess) {}
