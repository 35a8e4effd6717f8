package dev.careen.reconcile;

import dev.careen.util.Threads;
import java.time.Duration;
import java.time.Instant;

/** The passing of time, which a test can hurry. */
public interface Timing {
    Timing REAL = new Timing() {
        @Override
        public Instant now() {
            return Instant.now();
        }

        @Override
        public boolean pause(Duration duration) {
            return Threads.pause(duration);
        }
    };

    Instant now();

    /** Tells whether the thread may go on. */
    boolean pause(Duration duration);
}
