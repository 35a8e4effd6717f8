package dev.careen.podgc;

import dev.careen.reconcile.Timing;
import java.time.Duration;
import java.time.Instant;

/** Spaces calls evenly, whichever threads make them. Time that went unused is not saved up. */
final class Throttle {
    private final Duration gap;
    private final Timing timing;
    private Instant next = Instant.MIN;

    Throttle(int perSecond, Timing timing) {
        this.gap = Duration.ofSeconds(1).dividedBy(perSecond);
        this.timing = timing;
    }

    /** Waits for a turn, and tells whether the thread may go on. */
    boolean awaitTurn() {
        return timing.pause(reserve());
    }

    private synchronized Duration reserve() {
        Instant now = timing.now();
        Instant turn = next.isAfter(now) ? next : now;
        next = turn.plus(gap);
        return Duration.between(now, turn);
    }
}
