package dev.careen.cli;

import dev.careen.util.InvalidInput;
import java.util.Locale;
import java.util.Map;

/** The rules that check a request name its fields. On the command line, the reader has typed flags. */
final class FlagNames {
    private static final Map<String, String> IRREGULAR = Map.of(
            "nodes", "NODE",
            "labelSelector", "--selector",
            "gracePeriodSeconds", "--grace-period",
            "add.like", "--add-like",
            "add.count", "--add",
            "exceptions", "--except");

    private FlagNames() {}

    static String inMessageOf(InvalidInput invalid) {
        String message = String.valueOf(invalid.getMessage());
        String field = invalid.field().replaceFirst("\\[.*", "");
        if (field.startsWith("-") || Character.isUpperCase(field.charAt(0)) || !message.startsWith(invalid.field())) {
            return message;
        }
        String regular = "--" + field.replaceAll("\\.|(?=[A-Z])", "-").toLowerCase(Locale.ROOT);
        return IRREGULAR.getOrDefault(field, regular)
                + message.substring(invalid.field().length());
    }
}
