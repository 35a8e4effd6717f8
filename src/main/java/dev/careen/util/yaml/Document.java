package dev.careen.util.yaml;

import dev.careen.web.problem.Problem;
import tools.jackson.databind.JsonNode;

/** One document of a body, numbered from 1, and the line on which its content starts. */
public record Document(int number, int line, JsonNode tree) {
    /** The most keys, values and brackets in a body, with its aliases written out. */
    static final int MOST_TOKENS = 2_000_000;

    static final int DEEPEST = 100;

    static Problem unreadable(int number, int line, String cause) {
        return Problem.invalid("body", "document %d cannot be read at line %d: %s".formatted(number, line, cause))
                .with("document", number);
    }
}
