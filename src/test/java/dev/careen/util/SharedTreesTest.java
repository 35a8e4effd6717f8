package dev.careen.util;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SharedTreesTest {
    private static final JsonMapper PLAIN = new JsonMapper();

    /** "Aa" and "BB" have the same hash, and so have several of the others. */
    private static final List<String> SCALARS = List.of(
            "\"Aa\"",
            "\"BB\"",
            "\"\"",
            "\"1\"",
            "\"é\\n\"",
            "0",
            "1",
            "49",
            "1.0",
            "4294967297",
            "true",
            "false",
            "null");

    private final SharedTrees trees = new SharedTrees();

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3})
    void readsWhatAPlainParserReads(int seed) {
        var dice = new Random(seed);
        for (int i = 0; i < 3000; i++) {
            String text = any(dice, 4);

            assertThat(read(text, dice.nextInt(3)))
                    .hasToString(PLAIN.readTree(text).toString());
        }
    }

    @Test
    void anEqualPartIsDecodedOnceByEachFunction() {
        var calls = new AtomicInteger();
        Function<JsonNode, Integer> counting = any -> calls.incrementAndGet();
        JsonNode first = read("{\"name\": \"a\", \"spec\": {\"ports\": [80]}}", 1);
        JsonNode second = read("{\"name\": \"b\", \"spec\": {\"ports\": [80]}}", 1);

        assertThat(SharedTrees.once(first.path("spec"), counting)).isEqualTo(1);
        assertThat(SharedTrees.once(second.path("spec"), JsonNode::toString)).isEqualTo("{\"ports\":[80]}");
        assertThat(SharedTrees.once(second.path("spec"), counting)).isEqualTo(1);
    }

    @Test
    void aChangeToAnObjectOfItsOwnReachesNoOther() {
        String text = "{\"metadata\": {\"name\": \"a\"}}";
        JsonNode first = read(text, 2);

        read(text, 2).withObject("metadata").put("namespace", "shop");

        assertThat(first).isEqualTo(PLAIN.readTree(text));
    }

    private JsonNode read(String text, int ownDepth) {
        try (JsonParser parser = PLAIN.reader()
                .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .createParser(text)) {
            parser.nextToken();
            return trees.read(parser, ownDepth);
        }
    }

    private static String any(Random dice, int depth) {
        Stream<String> parts = Stream.generate(() -> any(dice, depth - 1)).limit(dice.nextInt(4));
        return switch (depth == 0 ? 0 : dice.nextInt(3)) {
            case 0 -> SCALARS.get(dice.nextInt(SCALARS.size()));
            case 1 -> parts.collect(joining(",", "[", "]"));
            default ->
                parts.map(part -> SCALARS.get(dice.nextInt(4)) + ":" + part).collect(joining(",", "{", "}"));
        };
    }
}
