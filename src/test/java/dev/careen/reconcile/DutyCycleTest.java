package dev.careen.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DutyCycleTest {
    private final FakeTiming pace = new FakeTiming();

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "too short to rest after,       0.2,  1,      19,    0",
        "short steps add up,            0.2,  100,    5,     2000",
        "half of the time,              0.5,  3,      100,   300",
        "all of the time,               1,    3,      100,   0",
        "a frozen process did no work,  0.2,  1,      60000, 8000",
    })
    void restsInProportion(String name, double share, int steps, long stepMillis, long restMillis) {
        var duty = new DutyCycle(Duration.ZERO, share, pace);

        for (int i = 0; i < steps; i++) {
            pace.advance(Duration.ofMillis(stepMillis));
            assertThat(duty.restIfDue()).isTrue();
        }

        assertThat(pace.elapsed()).hasMillis(steps * stepMillis + restMillis);
    }

    @Test
    void stopsWhenItsRestIsInterrupted() {
        var duty = new DutyCycle(Duration.ZERO, 0.2, pace);
        pace.afterEachPause(() -> false);
        pace.advance(Duration.ofSeconds(1));

        assertThat(duty.restIfDue()).isFalse();
    }

    @Test
    void doesNotRestForItsHeadStart() {
        var duty = new DutyCycle(Duration.ofSeconds(10), 0.5, pace);
        for (int i = 0; i < 11; i++) {
            pace.advance(Duration.ofSeconds(1));
            assertThat(duty.restIfDue()).isTrue();
        }

        assertThat(pace.elapsed()).hasSeconds(12);
    }
}
