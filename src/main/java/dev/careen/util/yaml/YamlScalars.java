package dev.careen.util.yaml;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Types an unquoted scalar as kubectl does, which follows YAML 1.1, but keeps every number exact. */
final class YamlScalars {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int LONGEST_NUMBER = 64;
    private static final Pattern INTEGER = Pattern.compile("([-+]?)(?:0x([0-9a-f]+)|0o?([0-7]+)|(\\d+))");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d{1,3})?");

    /** Jackson shares two instances, but a spelling is remembered by its node's identity. */
    private static final class DistinctBoolean extends BooleanNode {
        DistinctBoolean(boolean value) {
            super(value);
        }
    }

    private YamlScalars() {}

    static JsonNode of(ScalarEvent scalar) {
        String text = scalar.getValue();
        boolean typed = scalar.getTag()
                .map(tag -> tag.matches("tag:yaml\\.org,2002:(int|float|bool|null)"))
                .orElse(scalar.isPlain());
        if (!typed || text.length() > LONGEST_NUMBER) {
            return NODES.stringNode(text);
        }
        return switch (text) {
            case "", "~", "null", "Null", "NULL" -> NODES.nullNode();
            case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON" -> new DistinctBoolean(true);
            case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF" -> new DistinctBoolean(false);
            default -> "+-.0123456789".indexOf(text.charAt(0)) < 0 ? NODES.stringNode(text) : number(text);
        };
    }

    private static JsonNode number(String text) {
        String digits = text.replace("_", "").toLowerCase(Locale.ROOT);
        Matcher integer = INTEGER.matcher(digits);
        if (integer.matches()) {
            int group = integer.group(2) != null ? 2 : integer.group(3) != null ? 3 : 4;
            int radix = group == 2 ? 16 : group == 3 ? 8 : 10;
            return NODES.numberNode(new BigInteger(integer.group(1) + integer.group(group), radix));
        }
        return DECIMAL.matcher(digits).matches() ? NODES.numberNode(new BigDecimal(digits)) : NODES.stringNode(text);
    }
}
