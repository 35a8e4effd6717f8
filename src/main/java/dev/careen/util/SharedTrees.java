package dev.careen.util;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Reads JSON into trees that share their equal parts. The objects of a list mostly repeat each other, so most parts are
 * then built once, and with {@link #once} decoded once. A shared part must not be changed. An instance and its trees serve
 * one thread at a time, and it keeps them in memory, so a long list takes a new one now and then.
 */
public final class SharedTrees {
    /** How many items of a list are worth reading with one instance. */
    public static final int ITEMS = 512;

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** A part takes the slot that its hash names. One that it displaces is only shared less. */
    private static final int SLOTS = 1 << 14;

    /** What some functions have made of one part. */
    private static final class Results {
        private @Nullable Result latest;
    }

    private record Result(
            Object function, Object value, @Nullable Result earlier) {}

    private static final class SharedObject extends ObjectNode {
        private static final long serialVersionUID = 1;
        private final transient Results results = new Results();

        SharedObject(Map<String, JsonNode> fields) {
            super(NODES, fields);
        }
    }

    private static final class SharedArray extends ArrayNode {
        private static final long serialVersionUID = 1;
        private final transient Results results = new Results();

        SharedArray(int size) {
            super(NODES, size);
        }
    }

    /** {@code contents} are the items of an array, or the names and values of an object in turn. */
    @SuppressWarnings("ArrayRecordComponent") // Parts are never compared.
    private record Part(JsonNode node, int hash, Object @Nullable [] contents) {}

    private final @Nullable Part[] parts = new Part[SLOTS];

    /** The contents so far of the arrays and objects that are being read. */
    private Object[] open = new Object[256];

    private int top;

    /** The hash of the value that was read last. */
    private int hash;

    /** What the function makes of the node. For a shared part it is called once, so it must be a pure function and a constant. */
    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // A result is only ever stored beside its own function.
    public static <T> T once(JsonNode node, Function<JsonNode, T> function) {
        Results results = node instanceof SharedObject object
                ? object.results
                : node instanceof SharedArray array ? array.results : null;
        if (results == null) {
            return function.apply(node);
        }
        for (Result known = results.latest; known != null; known = known.earlier()) {
            if (known.function() == function) {
                return (T) known.value();
            }
        }
        T value = function.apply(node);
        results.latest = new Result(function, value, results.latest);
        return value;
    }

    /** The value that begins at the parser's token. Objects less than {@code ownDepth} deep are not shared, and may be changed. */
    public JsonNode read(JsonParser parser, int ownDepth) {
        if (ownDepth == 0 || parser.currentToken() != JsonToken.START_OBJECT) {
            return read(parser);
        }
        ObjectNode own = NODES.objectNode();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            parser.nextToken();
            own.set(name, read(parser, ownDepth - 1));
        }
        return own;
    }

    private JsonNode read(JsonParser parser) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_STRING) {
            return string(parser.getStringCharacters(), parser.getStringOffset(), parser.getStringLength());
        }
        if (token == JsonToken.START_OBJECT || token == JsonToken.START_ARRAY) {
            return container(parser, token == JsonToken.START_OBJECT);
        }
        JsonNode value = token == JsonToken.VALUE_NUMBER_INT && parser.getNumberType() == JsonParser.NumberType.INT
                ? NODES.numberNode(parser.getIntValue())
                : token.isBoolean() ? NODES.booleanNode(token == JsonToken.VALUE_TRUE) : scalar(parser);
        hash = value.hashCode();
        Part known = parts[slot()];
        return known != null && value.equals(known.node()) ? known.node() : keep(value, null);
    }

    private static JsonNode scalar(JsonParser parser) {
        return parser.currentToken() == JsonToken.VALUE_NULL ? NODES.nullNode() : parser.readValueAsTree();
    }

    private JsonNode string(char[] buffer, int from, int length) {
        int sum = 0;
        for (int i = from; i < from + length; i++) {
            sum = 31 * sum + buffer[i];
        }
        hash = sum;
        Part known = parts[slot()];
        if (known != null
                && known.hash() == sum
                && known.node() instanceof StringNode text
                && spells(text.stringValue(), buffer, from, length)) {
            return text;
        }
        return keep(NODES.stringNode(new String(buffer, from, length)), null);
    }

    private static boolean spells(String text, char[] buffer, int from, int length) {
        boolean same = text.length() == length;
        for (int i = 0; same && i < length; i++) {
            same = text.charAt(i) == buffer[from + i];
        }
        return same;
    }

    private JsonNode container(JsonParser parser, boolean isObject) {
        int from = top;
        int sum = isObject ? 1 : 2;
        if (isObject) {
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                parser.nextToken();
                push(name);
                push(read(parser));
                sum = 92_821 * (sum + name.hashCode()) + hash;
            }
        } else {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                push(read(parser));
                sum = 92_821 * sum + hash;
            }
        }
        hash = sum;
        Part known = parts[slot()];
        JsonNode node = known != null
                        && known.hash() == sum
                        && known.node() instanceof ObjectNode == isObject
                        && holdsWhatIsOpen(known, from)
                ? known.node()
                : build(Arrays.copyOfRange(open, from, top), isObject);
        top = from;
        return node;
    }

    /** Equal values are the same instance by now, and the parser gives a name as the same string each time. */
    @SuppressWarnings("ReferenceEquality")
    private boolean holdsWhatIsOpen(Part known, int from) {
        Object[] contents = known.contents();
        if (contents == null || contents.length != top - from) {
            return false;
        }
        for (int i = 0; i < contents.length; i++) {
            if (contents[i] != open[from + i]) {
                return false;
            }
        }
        return true;
    }

    private JsonNode build(Object[] contents, boolean isObject) {
        if (isObject) {
            Map<String, JsonNode> fields = new LinkedHashMap<>(contents.length);
            for (int i = 0; i < contents.length; i += 2) {
                fields.put((String) contents[i], (JsonNode) contents[i + 1]);
            }
            return keep(new SharedObject(fields), contents);
        }
        var array = new SharedArray(contents.length);
        for (Object item : contents) {
            array.add((JsonNode) item);
        }
        return keep(array, contents);
    }

    private JsonNode keep(JsonNode node, Object @Nullable [] contents) {
        parts[slot()] = new Part(node, hash, contents);
        return node;
    }

    private int slot() {
        return (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(SLOTS - 1);
    }

    private void push(Object content) {
        if (top == open.length) {
            open = Arrays.copyOf(open, 2 * top);
        }
        open[top++] = content;
    }
}
