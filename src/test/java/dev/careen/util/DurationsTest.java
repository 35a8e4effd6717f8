package dev.careen.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.careen.Texts;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({"90s,PT90S", "30m,PT30M", "1h30m,PT90M", "1.5h,PT90M", "250ms,PT0.25S", "1m5ms,PT60.005S", "0s,PT0S"})
    void reads(String text, Duration value) {
        assertThat(Durations.parse(text)).isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "30", "-5s", "5 s", "1d", "s", "1h30", "PT5S", "99999999999h", "٣s"})
    void refuses(String text) {
        assertThatThrownBy(() -> Durations.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("90s");
    }

    @Test
    void readsWhatItWrites() {
        new Random(1)
                .longs(2000, 0, 1L << 40)
                .mapToObj(Duration::ofMillis)
                .forEach(duration ->
                        assertThat(Durations.parse(Durations.format(duration))).isEqualTo(duration));
    }

    @Test
    void anyTextGivesAValueOrARefusal() {
        Texts.assertValueOrRefusal(
                Durations::parse, "0", "9", "999999999", ".", "h", "m", "s", "ms", "-", " ", "e", "\n");
    }
}
