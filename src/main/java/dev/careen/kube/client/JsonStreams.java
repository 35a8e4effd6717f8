package dev.careen.kube.client;

import dev.careen.kube.meta.ListDecoder;
import dev.careen.util.Json;
import dev.careen.util.SharedTrees;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads long answers one object at a time. */
final class JsonStreams {
    private JsonStreams() {}

    /** Hands over each of a list's items, and returns the list's metadata. */
    static <T> JsonNode items(InputStream list, ListDecoder<T> decoder, Consumer<T> each) throws IOException {
        JsonNode metadata = null;
        try (JsonParser parser = Json.MAPPER.createParser(list)) {
            parser.nextToken();
            for (String field = parser.nextName(); field != null; field = parser.nextName()) {
                if (parser.nextToken() == JsonToken.START_ARRAY && field.equals("items")) {
                    var trees = new SharedTrees();
                    for (int count = 1; parser.nextToken() == JsonToken.START_OBJECT; count++) {
                        each.accept(decoder.decode(item(parser, decoder, trees)));
                        trees = count % SharedTrees.ITEMS == 0 ? new SharedTrees() : trees;
                    }
                } else if (field.equals("metadata")) {
                    metadata = Json.MAPPER.readTree(parser);
                } else {
                    parser.skipChildren();
                }
            }
        }
        if (metadata == null) {
            throw new IOException("the answer is not a list");
        }
        return metadata;
    }

    private static JsonNode item(JsonParser parser, ListDecoder<?> decoder, SharedTrees trees) {
        ObjectNode item = Json.object();
        for (String field = parser.nextName(); field != null; field = parser.nextName()) {
            boolean isMetadata = parser.nextToken() == JsonToken.START_OBJECT && field.equals("metadata");
            item.set(field, isMetadata ? metadata(parser, decoder, trees) : trees.read(parser, 1));
        }
        return item;
    }

    private static JsonNode metadata(JsonParser parser, ListDecoder<?> decoder, SharedTrees trees) {
        ObjectNode metadata = Json.object();
        for (String field = parser.nextName(); field != null; field = parser.nextName()) {
            parser.nextToken();
            if (field.equals("managedFields") && !decoder.needsManagedFields(metadata)) {
                parser.skipChildren();
            } else {
                metadata.set(field, trees.read(parser, 0));
            }
        }
        return metadata;
    }

    /** Hands over each top-level value, and returns how many there were. */
    static long values(InputStream stream, Consumer<JsonNode> each) {
        long count = 0;
        try (JsonParser parser = Json.MAPPER.createParser(stream)) {
            for (; parser.nextToken() != null; count++) {
                each.accept(Json.MAPPER.readTree(parser));
            }
        }
        return count;
    }
}
