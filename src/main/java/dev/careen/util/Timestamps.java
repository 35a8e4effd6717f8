package dev.careen.util;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Reads the times of Kubernetes' objects. Each pod has several, and {@link Instant#parse} took a fifth of decoding one. */
final class Timestamps {
    /** How the API server writes a time. Each digit is the highest that may stand in its place. */
    private static final String USUAL = "9999-19-39T29:59:59Z";

    private Timestamps() {}

    /** As {@link Instant#parse}, but for the subclass of {@link java.time.DateTimeException} that it throws. */
    static Instant parse(String text) {
        return isUsual(text) && number(text, 11, 13) < 24
                ? LocalDateTime.of(
                                number(text, 0, 4),
                                number(text, 5, 7),
                                number(text, 8, 10),
                                number(text, 11, 13),
                                number(text, 14, 16),
                                number(text, 17, 19))
                        .toInstant(ZoneOffset.UTC)
                : Instant.parse(text);
    }

    private static boolean isUsual(String text) {
        boolean usual = text.length() == USUAL.length();
        for (int i = 0; usual && i < USUAL.length(); i++) {
            char most = USUAL.charAt(i);
            char found = text.charAt(i);
            usual = Character.isDigit(most) ? found >= '0' && found <= most : found == most;
        }
        return usual;
    }

    private static int number(String text, int from, int to) {
        int number = 0;
        for (int i = from; i < to; i++) {
            number = 10 * number + text.charAt(i) - '0';
        }
        return number;
    }
}
