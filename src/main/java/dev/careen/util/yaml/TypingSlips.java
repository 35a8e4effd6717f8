package dev.careen.util.yaml;

import dev.careen.util.InvalidInput;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Names the slips that people cannot see, or take for valid, where a parser only reports what followed from them. */
public final class TypingSlips {
    private record Slip(Pattern pattern, String advice) {}

    private static final String ODD_SPACE = "[\\u00A0\\u2007\\u202F]";
    private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\\\n]++|\\\\.)*+\"");
    private static final List<Slip> SLIPS = List.of(
            new Slip(
                    Pattern.compile("(?m)(?:^|(?<=[ \\t,{\\[\"]))/[/*](?:\\s|\\w)"),
                    "has a // or /* comment, which neither JSON nor YAML allows; remove it"),
            new Slip(
                    Pattern.compile("(?m):%1$s|%1$s:|^[ -]*+%1$s".formatted(ODD_SPACE)),
                    "has a no-break space, which is not read as a space; type an ordinary one"));

    private TypingSlips() {}

    /** Runs a reader of this text. A refusal then also names the first slip in it. */
    public static <T> T naming(String text, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (InvalidInput refusal) {
            throw firstIn(text)
                    .map(slip ->
                            new InvalidInput(refusal.field(), refusal.document(), refusal.getMessage() + ". " + slip))
                    .orElse(refusal);
        }
    }

    /** As a sentence that names the line and quotes nothing of it. */
    public static Optional<String> firstIn(String text) {
        String unquoted = QUOTED.matcher(text).replaceAll("\"\"");
        return SLIPS.stream()
                .flatMap(slip -> slip.pattern()
                        .matcher(unquoted)
                        .results()
                        .limit(1)
                        .map(found -> "Line " + lineAt(unquoted, found.start()) + " " + slip.advice() + "."))
                .findFirst();
    }

    private static long lineAt(String text, int offset) {
        return 1
                + text.chars()
                        .limit(offset)
                        .filter(character -> character == '\n')
                        .count();
    }
}
