package dev.careen.kube.meta.selector;

import dev.careen.kube.meta.Names;
import dev.careen.util.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text form of a label selector. */
final class SelectorSyntax {
    private static final int LONGEST = 4096;
    private static final Pattern TERM = Pattern.compile("""
            \\G \\s*+ (?: ! \\s*+ (?<absent> WORD++ )
                        | (?<key> WORD++ ) (?: \\s++ (?<set> in|notin ) \\s*+ \\( (?<values> [^()]*+ ) \\)
                                             | \\s*+ (?<operator> ==|=|!=|<|> ) \\s*+ (?<value> WORD*+ ) )? )
            \\s*+ (?: , (?! \\s*+ \\z ) | \\z )
            """.replace("WORD", "[^\\s,()=!<>]"), Pattern.COMMENTS);

    private SelectorSyntax() {}

    static Selector parse(String text) {
        if (text.length() > LONGEST) {
            throw new IllegalArgumentException("a selector has at most " + LONGEST + " characters");
        }
        List<Requirement> requirements = new ArrayList<>();
        Matcher term = TERM.matcher(text);
        for (int end = 0; !text.isBlank() && end < text.length(); end = term.end()) {
            if (!term.find()) {
                throw new IllegalArgumentException("cannot read \"" + Text.oneLine(text.substring(end), 60)
                        + "\"; write a selector like pool=blue,zone in (a,b),!spot");
            }
            requirements.add(checked(requirement(term)));
        }
        return new Selector(List.copyOf(requirements));
    }

    private static Requirement requirement(Matcher term) {
        String key = term.group("key");
        if (key == null) {
            return new Requirement(term.group("absent"), "DoesNotExist", List.of());
        }
        if (term.group("set") != null) {
            List<String> values = Arrays.stream(term.group("values").split(",", -1))
                    .map(String::strip)
                    .toList();
            return new Requirement(key, term.group("set").equals("in") ? "In" : "NotIn", values);
        }
        if (term.group("operator") == null) {
            return new Requirement(key, "Exists", List.of());
        }
        String operator = switch (term.group("operator")) {
            case "!=" -> "NotIn";
            case ">" -> "Gt";
            case "<" -> "Lt";
            default -> "In";
        };
        return new Requirement(key, operator, List.of(term.group("value")));
    }

    private static Requirement checked(Requirement requirement) {
        if (!Names.isLabelKey(requirement.key())) {
            throw new IllegalArgumentException("\"" + Text.oneLine(requirement.key(), 60) + "\" is not a label key");
        }
        boolean numeric = Set.of("Gt", "Lt").contains(requirement.operator());
        for (String value : requirement.values()) {
            if (numeric ? !value.matches("\\d{1,18}") : !Names.isLabelValue(value)) {
                throw new IllegalArgumentException(
                        "\"" + Text.oneLine(value, 60) + "\" is not " + (numeric ? "an integer" : "a label value"));
            }
        }
        return requirement;
    }
}
