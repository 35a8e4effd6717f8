package dev.careen.util;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.regex.Pattern;

/** Makes other people's words safe to show. */
public final class Text {
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]+");

    private Text() {}

    /** The text without line breaks or control characters, so that it cannot forge a log line or steer a terminal. */
    public static String oneLine(String text) {
        return UNPRINTABLE.matcher(text).replaceAll(" ").strip();
    }

    public static String oneLine(String text, int limit) {
        String line = oneLine(text);
        return line.codePointCount(0, line.length()) <= limit
                ? line
                : line.substring(0, line.offsetByCodePoints(0, limit - 1)) + "…";
    }

    /** "1 pod", "3 pods". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** "a, b, c and 4 more". */
    public static String some(Collection<String> names) {
        String shown = names.stream().limit(3).collect(joining(", "));
        return names.size() > 3 ? shown + " and " + (names.size() - 3) + " more" : shown;
    }
}
