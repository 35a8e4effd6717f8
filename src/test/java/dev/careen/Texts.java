package dev.careen;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.util.InvalidInput;
import java.util.Random;
import java.util.function.Function;

/** Seeded nonsense for parsers. */
public final class Texts {
    private Texts() {}

    /** Feeds the parser random joins of the pieces. It may only succeed or refuse, and must do both at times. */
    public static void assertValueOrRefusal(Function<String, ?> parser, String... pieces) {
        var dice = new Random(7);
        int values = 0;
        int refusals = 0;
        for (int i = 0; i < 20_000; i++) {
            String text = dice.ints(dice.nextInt(12), 0, pieces.length)
                    .mapToObj(index -> pieces[index])
                    .collect(joining());
            try {
                assertThat(parser.apply(text)).as(text).isNotNull();
                values++;
            } catch (IllegalArgumentException | InvalidInput refused) {
                refusals++;
            }
        }
        assertThat(values).isPositive();
        assertThat(refusals).isPositive();
    }
}
