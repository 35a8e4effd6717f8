package dev.careen.kube.client;

import dev.careen.util.Threads;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Optimistic concurrency: read, decide, write against what was read, and start again if someone was quicker. */
public final class Conflicts {
    private static final int ATTEMPTS = 8;

    private Conflicts() {}

    /** Repeats an attempt, which must read afresh each time, a bounded number of times while it ends in a 409. */
    public static <T> T retry(Supplier<T> attempt) {
        for (int tried = 1; ; tried++) {
            try {
                return attempt.get();
            } catch (ApiFailure failure) {
                Duration pause = Duration.ofMillis(ThreadLocalRandom.current().nextLong(5L << tried));
                if (!failure.isConflict() || tried == ATTEMPTS || !Threads.pause(pause)) {
                    throw failure;
                }
            }
        }
    }
}
