package dev.careen.reconcile;

import java.time.Duration;
import java.time.Instant;

/** Spaces calls evenly, whichever threads make them. Time that went unused is not saved up. */
public final class Throttle {
    private final Duration gap;
    private final Timing timing;
    private Instant next = Instant.MIN;

    public Throttle(int perSecond, Timing timing) {
        this.gap = Duration.ofSeconds(1).dividedBy(perSecond);
        this.timing = timing;
    }

    /** Waits for a turn, and tells whether the thread may go on. */
    public boolean awaitTurn() {
        return timing.pause(reserve());
    }

    private synchronized Duration reserve() {
        Instant now = timing.now();
        Instant turn = next.isAfter(now) ? next : now;
        next = turn.plus(gap);
        return Duration.between(now, turn);
    }
}
