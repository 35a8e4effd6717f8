package dev.careen.reconcile;

import java.time.Duration;
import java.time.Instant;

/** Keeps a long computation to a share of its thread's time, by resting between its steps. */
public final class DutyCycle {
    private static final Duration SHORTEST_WORK = Duration.ofMillis(20);
    /** Any more is a frozen process or a clock that jumped, not work. */
    private static final Duration LONGEST_WORK = Duration.ofSeconds(2);

    private final double restPerWork;
    private final Timing timing;
    private Instant began;

    /** The work of the first {@code headStart} earns no rest. */
    public DutyCycle(Duration headStart, double share, Timing timing) {
        this.restPerWork = 1 / share - 1;
        this.timing = timing;
        this.began = timing.now().plus(headStart);
    }

    /** Tells whether the thread may go on. */
    public boolean restIfDue() {
        Duration worked = Duration.between(began, timing.now());
        if (worked.compareTo(SHORTEST_WORK) < 0) {
            return true;
        }
        long work = Math.min(worked.toMillis(), LONGEST_WORK.toMillis());
        boolean mayGoOn = timing.pause(Duration.ofMillis(Math.round(work * restPerWork)));
        began = timing.now();
        return mayGoOn;
    }
}
