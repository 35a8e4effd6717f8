package dev.careen.reconcile;

import java.time.Duration;
import java.time.Instant;

/** Keeps a long computation to a share of its thread's time, by resting between its steps. */
public final class DutyCycle {
    private static final Duration SHORTEST_STINT = Duration.ofMillis(20);
    /** Any more is a frozen process or a clock that jumped, not work. */
    private static final Duration LONGEST_STINT = Duration.ofSeconds(2);

    private final double restPerWork;
    private final Pace pace;
    private Instant began;

    public DutyCycle(double share, Pace pace) {
        this.restPerWork = 1 / share - 1;
        this.pace = pace;
        this.began = pace.now();
    }

    /** Tells whether the thread may go on. */
    public boolean restIfDue() {
        Duration worked = Duration.between(began, pace.now()).abs();
        if (worked.compareTo(SHORTEST_STINT) < 0) {
            return true;
        }
        long stint = Math.min(worked.toMillis(), LONGEST_STINT.toMillis());
        boolean mayGoOn = pace.pause(Duration.ofMillis(Math.round(stint * restPerWork)));
        began = pace.now();
        return mayGoOn;
    }
}
