package dev.careen.cli.io;

import java.util.regex.Pattern;

/** Colours the verdict or severity that starts a line. Picocli's markup is not used, since it would read users' text too. */
final class Colours {
    private static final Pattern WORD = Pattern.compile("(?m)^(?:(BLOCKED|BLOCKER)|(RISKY|WARNING)|(SAFE))\\b");

    private Colours() {}

    static String applyTo(String text) {
        return WORD.matcher(text).replaceAll(word -> {
            int colour = word.group(1) != null ? 31 : word.group(2) != null ? 33 : 32;
            return "\u001b[1;" + colour + "m" + word.group() + "\u001b[0m";
        });
    }
}
