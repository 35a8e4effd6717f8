package dev.careen.cli.export;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ListDecoder;
import dev.careen.util.Json;
import dev.careen.util.SharedTrees;
import dev.careen.util.Threads;
import dev.careen.util.yaml.Document;
import dev.careen.util.yaml.Documents;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;

/**
 * Reads a JSON file without holding it. The items of its lists are decoded on other threads as they come, and each takes
 * its place in the document as an {@link ExportedObject}. An item that cannot be decoded stays as it is, to be reported.
 */
final class StreamedJson {

    private static final JsonMapper MAPPER = Documents.mapper(Integer.MAX_VALUE);

    private final KindNames kinds;
    private final ThreadPoolExecutor decoders;

    private StreamedJson(KindNames kinds) {
        int threads = Math.max(1, Runtime.getRuntime().availableProcessors() - 1);
        this.kinds = kinds;
        // The reader helps when the decoders fall behind, which also bounds the trees in memory.
        this.decoders = new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(3 * threads),
                Threads.named("decode"),
                new ThreadPoolExecutor.CallerRunsPolicy());
    }

    /** Empty unless the whole file is a series of JSON objects. */
    static Optional<List<Document>> read(Path file, KindNames kinds) {
        var reader = new StreamedJson(kinds);
        List<Document> documents = new ArrayList<>();
        try (InputStream in = Files.newInputStream(file);
                JsonParser parser = MAPPER.createParser(in)) {
            while (parser.nextToken() == JsonToken.START_OBJECT) {
                int line = parser.currentTokenLocation().getLineNr();
                documents.add(new Document(documents.size() + 1, line, reader.document(parser), Map.of(), ""));
            }
            return parser.currentToken() == null && !documents.isEmpty() ? Optional.of(documents) : Optional.empty();
        } catch (IOException | JacksonException | NumberFormatException somethingElse) {
            return Optional.empty();
        } finally {
            reader.decoders.shutdown();
        }
    }

    private JsonNode document(JsonParser parser) {
        ObjectNode document = Json.object();
        for (String field = parser.nextName(); field != null; field = parser.nextName()) {
            boolean isItems = parser.nextToken() == JsonToken.START_ARRAY && field.equals("items");
            document.set(field, isItems ? items(parser, document) : parser.readValueAsTree());
        }
        return document;
    }

    /** The API server writes a list's kind before its items. */
    private JsonNode items(JsonParser parser, JsonNode list) {
        String listVersion = Json.text(list, "apiVersion");
        String itemKind = Json.text(list, "kind").replaceFirst("List$", "");
        List<CompletableFuture<List<JsonNode>>> batches = new ArrayList<>();
        for (parser.nextToken(); parser.currentToken() != JsonToken.END_ARRAY; ) {
            List<JsonNode> batch = new ArrayList<>(SharedTrees.ITEMS);
            var trees = new SharedTrees();
            for (;
                    batch.size() < SharedTrees.ITEMS && parser.currentToken() != JsonToken.END_ARRAY;
                    parser.nextToken()) {
                batch.add(trees.read(parser, ExportedObject.DEPTH_CHANGED));
            }
            batches.add(CompletableFuture.supplyAsync(() -> decoded(batch, listVersion, itemKind), decoders));
        }
        ArrayNode items = MAPPER.createArrayNode();
        batches.forEach(batch -> items.addAll(batch.join()));
        return items;
    }

    private List<JsonNode> decoded(List<JsonNode> batch, String listVersion, String itemKind) {
        Map<Kind<?>, ListDecoder<? extends KubeObject>> byKind = new HashMap<>();
        batch.replaceAll(item -> {
            String apiVersion = Json.text(item, "apiVersion", listVersion);
            Kind<?> kind = kinds.find(KindNames.idOf(apiVersion, Json.text(item, "kind", itemKind)))
                    .orElse(null);
            if (kind == null || apiVersion.isEmpty() || !ExportedObject.isAddressed(kind, item)) {
                // It may be a list in turn, whose items are changed as they are read and so must share nothing.
                return item.has("items") ? item.deepCopy() : item;
            }
            try {
                return new POJONode(ExportedObject.of(
                        kind, byKind.computeIfAbsent(kind, Kind::listDecoder), (ObjectNode) item, Map.of()));
            } catch (RuntimeException malformed) {
                return item;
            }
        });
        return batch;
    }
}
