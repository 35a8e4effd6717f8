package dev.careen.reconcile;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** Time that passes only when someone pauses. */
public final class FakeTiming implements Timing {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final AtomicReference<Instant> now = new AtomicReference<>(START);
    private BooleanSupplier afterPause = () -> true;

    /** What happens meanwhile; its answer says whether the thread may go on. */
    public void afterEachPause(BooleanSupplier step) {
        afterPause = step;
    }

    public void advance(Duration duration) {
        now.updateAndGet(time -> time.plus(duration));
    }

    public Duration elapsed() {
        return Duration.between(START, now());
    }

    @Override
    public Instant now() {
        return now.get();
    }

    @Override
    public boolean pause(Duration duration) {
        advance(duration);
        return afterPause.getAsBoolean();
    }
}
