package dev.careen.cli.source;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.careen.cli.io.CommandFailure;
import dev.careen.cli.io.UserFiles;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.util.Json;
import dev.careen.util.Text;
import dev.careen.util.yaml.Document;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A cluster in files: objects and lists of them, in any number of documents. A kind that they lack is unknown. */
final class ExportedCluster implements ObjectSource {
    private static final Pattern KIND = Pattern.compile("[A-Za-z][-A-Za-z0-9]*");
    private static final Set<String> PLANNED =
            ClusterReading.KINDS.stream().map(kind -> idOf(kind.resource())).collect(toSet());

    /** By API group and kind, since an export may be of another version. A kind known to be empty has an entry too. */
    private final Map<String, List<JsonNode>> byKind = new HashMap<>();

    private final Map<String, String> whyUnknown = new HashMap<>();
    private Instant time = Instant.now();

    static ExportedCluster read(List<Path> files) {
        var cluster = new ExportedCluster();
        for (Path file : files) {
            List<Document> documents = UserFiles.read(file);
            if (documents.isEmpty()) {
                throw new CommandFailure(file + " is empty");
            }
            documents.forEach(document ->
                    cluster.add(document.tree(), "", "", file + ": the document at line " + document.line()));
        }
        return cluster;
    }

    static String idOf(Resource resource) {
        return idOf(resource.apiVersion(), resource.kind());
    }

    private static String idOf(String apiVersion, String kind) {
        int slash = apiVersion.indexOf('/');
        return slash < 0 ? kind : kind + "." + apiVersion.substring(0, slash);
    }

    /** The items of the API server's own lists, such as a PodList, take their type from the list. */
    private void add(JsonNode json, String listVersion, String listKind, String where) {
        if (json.isArray()) {
            for (int i = 0; i < json.size(); i++) {
                add(json.get(i), listVersion, listKind, where + ", item " + (i + 1));
            }
            return;
        }
        String apiVersion = Json.text(json, "apiVersion", listVersion);
        String kind = Json.text(json, "kind", listKind);
        if (apiVersion.isEmpty() || kind.isEmpty()) {
            throw new CommandFailure(where + " has no apiVersion and kind. It may be cut short, or not be the output"
                    + " of careen snapshot or of kubectl get -o yaml.");
        }
        String id = idOf(apiVersion, kind);
        // Other kinds are passed over, so a slip in one would leave the object out unnoticed.
        if (!KIND.matcher(kind).matches()
                || (!PLANNED.contains(id) && PLANNED.stream().anyMatch(id::equalsIgnoreCase))) {
            throw new CommandFailure(where + " has the kind \"" + Text.oneLine(kind, 60) + "\", which is misspelt.");
        }
        if (kind.endsWith("List") && json.has("items")) {
            String itemKind = kind.substring(0, kind.length() - "List".length());
            if (!itemKind.isEmpty()) {
                objectsOf(idOf(apiVersion, itemKind));
            }
            takeHeader(json.path(SnapshotWriter.HEADER), where);
            if (!json.path("items").isNull()) {
                add(json.path("items"), apiVersion, itemKind, where);
            }
        } else if (Json.text(json.path("metadata"), "name").isEmpty()) {
            throw new CommandFailure(where + " is a " + Text.oneLine(kind, 60) + " without metadata.name.");
        } else {
            objectsOf(id).add(json);
        }
    }

    private void takeHeader(JsonNode header, String where) {
        Json.strings(header.path("listed")).forEach(this::objectsOf);
        whyUnknown.putAll(Json.stringMap(header.path("unknown")));
        try {
            time = requireNonNullElse(Json.time(header, "takenAt"), time);
        } catch (DateTimeException malformed) {
            throw new CommandFailure(where + " has a takenAt that is no time: " + malformed.getMessage());
        }
    }

    private List<JsonNode> objectsOf(String id) {
        return byKind.computeIfAbsent(id, any -> new ArrayList<>());
    }

    @Override
    public Optional<String> list(Kind<?> kind, Consumer<JsonNode> each) {
        String id = idOf(kind.resource());
        List<JsonNode> objects = byKind.get(id);
        if (objects == null) {
            return Optional.of(
                    whyUnknown.getOrDefault(id, "the file holds none, which does not show that none exist."));
        }
        objects.stream().filter(selectedBy(kind.address().query())).forEach(each);
        return Optional.empty();
    }

    /** What the API server would have done with the kind's selectors. */
    private static Predicate<JsonNode> selectedBy(Map<String, String> query) {
        Selector labels = Selector.parse(query.getOrDefault("labelSelector", ""));
        Selector fields = Selector.parse(query.getOrDefault("fieldSelector", ""));
        return json -> labels.matches(Json.stringMap(json.at("/metadata/labels")))
                && fields.requirements().stream()
                        .allMatch(field -> field.matches(Map.of(
                                field.key(), Json.text(json.at("/" + field.key().replace('.', '/'))))));
    }

    @Override
    public <R> List<R> map(List<Kind<?>> kinds, Function<Kind<?>, R> work) {
        return kinds.stream().map(work).toList();
    }

    @Override
    public Instant time() {
        return time;
    }
}
