package dev.careen.util.yaml;

import dev.careen.util.InvalidInput;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.TreeTraversingParser;

/**
 * One document of a file, numbered from 1, and the line on which its content starts.
 *
 * @param spellings by identity, how each unquoted number or boolean was written, where it prints otherwise
 * @param repeatedKey the first key that a YAML mapping has twice, or empty. The tree has its last value, as with kubectl
 */
public record Document(int number, int line, JsonNode tree, Map<JsonNode, String> spellings, String repeatedKey) {
    /** The most keys, values and brackets in a body, with its aliases written out. */
    public static final int MOST_TOKENS = 2_000_000;

    static final int DEEPEST = 100;

    static InvalidInput unreadable(int number, int line, String cause) {
        return new InvalidInput(
                "body", number, "body: document %d cannot be read at line %d: %s".formatted(number, line, cause));
    }

    /** Where the type wants text, {@code no} and {@code 010} are taken as written. */
    public <T> T bind(JsonMapper mapper, Class<T> type) {
        try (JsonParser tokens = new TreeTraversingParser(tree) {
            @Override
            public @Nullable String getValueAsString() {
                return spellings.containsKey(currentNode()) ? spellings.get(currentNode()) : super.getValueAsString();
            }
        }) {
            return mapper.readValue(tokens, type);
        }
    }
}
