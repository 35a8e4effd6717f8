package dev.careen.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimestampsTest {

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3})
    void agreesWithTheJdkOnTimesAndOnTheirMisspellings(int seed) {
        var dice = new Random(seed);
        for (int i = 0; i < 2000; i++) {
            var text = new StringBuilder(
                    Instant.ofEpochSecond(dice.nextLong(1L << 33)).toString());
            for (int slips = dice.nextInt(3); slips > 0; slips--) {
                text.setCharAt(dice.nextInt(text.length()), "0123456789-:TZz ".charAt(dice.nextInt(16)));
            }
            assertAgrees(text.toString());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-02-29T00:00:00Z", "2024-02-29T00:00:00Z", "2026-01-01T24:00:00Z", "2016-12-31T23:59:60Z",
                "2026-01-01T00:00:00.123456Z", "2026-01-01T00:00:00+02:00", "0000-01-01T00:00:00Z", ""
            })
    void agreesWithTheJdkAtTheEdges(String text) {
        assertAgrees(text);
    }

    private static void assertAgrees(String text) {
        assertThat(read(text, Timestamps::parse)).as(text).isEqualTo(read(text, Instant::parse));
    }

    private static Optional<Instant> read(String text, Function<String, Instant> parser) {
        try {
            return Optional.of(parser.apply(text));
        } catch (DateTimeException refused) {
            return Optional.empty();
        }
    }
}
