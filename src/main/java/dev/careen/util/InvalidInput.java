package dev.careen.util;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Collection;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a user gave cannot be used. The message names the field and what is wrong with it. */
public final class InvalidInput extends RuntimeException {
    private final String field;
    private final int document;

    public InvalidInput(String field, String fault) {
        this(Text.oneLine(field, 200), 0, Text.oneLine(field, 200) + ": " + fault);
    }

    /** {@code document} counts from 1 in a file of several, and is otherwise 0. */
    public InvalidInput(String field, int document, String message) {
        super(message, null, false, false);
        this.field = field;
        this.document = document;
    }

    public static void check(boolean holds, String field, String otherwise) {
        if (!holds) {
            throw new InvalidInput(field, otherwise);
        }
    }

    /** Runs a parser that throws {@link IllegalArgumentException}, and blames the field. */
    public static <T> T parse(String field, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException malformed) {
            throw new InvalidInput(field, String.valueOf(malformed.getMessage()));
        }
    }

    /** What a value of this Java type is to a user, in words that follow "must be". */
    public static String describe(@Nullable Class<?> type) {
        if (type == null) {
            return "of another type";
        }
        if (type.isEnum()) {
            return "one of "
                    + Arrays.stream(type.getEnumConstants())
                            .map(String::valueOf)
                            .collect(joining(", "));
        }
        return switch (type.getSimpleName()) {
            case "boolean", "Boolean" -> "true or false";
            case "int", "Integer", "long", "Long" -> "a whole number";
            case "String" -> "text";
            default -> Collection.class.isAssignableFrom(type) ? "a list" : "an object";
        };
    }

    public String field() {
        return field;
    }

    public int document() {
        return document;
    }
}
