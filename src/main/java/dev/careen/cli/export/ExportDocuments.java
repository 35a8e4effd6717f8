package dev.careen.cli.export;

import dev.careen.cli.io.CommandFailure;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ListDecoder;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.util.Json;
import dev.careen.util.Text;
import dev.careen.util.yaml.Document;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;

/** Finds the objects in an export's documents, lists and arrays. Kinds that no plan reads are dropped. */
final class ExportDocuments {
    /** How a file came to be read, which decides whether content that is no export is a fault. */
    enum Rigour {
        ALONE,
        AMONG_OTHERS,
        IN_FOLDER
    }

    /** What is known of the file and the document that are being read. */
    private record Origin(Path file, Document document, Rigour rigour, Optional<Kind<?>> namedKind) {}

    private final KindNames kinds;
    private final ExportedObjects objects;
    private final Map<Kind<?>, ListDecoder<? extends KubeObject>> decoders = new HashMap<>();
    private boolean onlySnapshots = true;
    private int taken;

    ExportDocuments(KindNames kinds, ExportedObjects objects) {
        this.kinds = kinds;
        this.objects = objects;
    }

    boolean heldNothing() {
        return taken == 0;
    }

    /** A snapshot says what it covers, and its controllers' results are in it. */
    boolean areSnapshots() {
        return onlySnapshots;
    }

    /** Whether the documents held anything that a plan reads, be it an empty list. */
    boolean add(Path file, List<Document> documents, Rigour rigour) {
        int before = taken;
        Optional<Kind<?>> named = kinds.namedBy(file);
        for (Document document : documents) {
            int earlier = taken;
            add(
                    document.tree(),
                    "",
                    "",
                    new Origin(file, document, rigour, named),
                    file + ": the document at line " + document.line(),
                    any -> {});
            onlySnapshots &= taken == earlier || document.tree().has(Export.HEADER);
        }
        return taken > before;
    }

    /** The items of the API server's own lists take their type from the list, and those of a bundle from its file. */
    private void add(
            JsonNode json,
            String listVersion,
            String listKind,
            Origin origin,
            String where,
            Consumer<ExportedObject> found) {
        String apiVersion = Json.text(json, "apiVersion", listVersion);
        String kind = Json.text(json, "kind", listKind);
        boolean named = !Json.text(json.path("metadata"), "name").isEmpty();
        // kubectl writes a List's kind after its items, so one with an apiVersion alone was cut short.
        boolean untyped =
                !json.has("apiVersion") && kind.isEmpty() && origin.namedKind().isPresent();
        if (json.isArray() || (json.has("items") && (untyped || kind.endsWith("List")))) {
            addList(json, apiVersion, kind.replaceFirst("List$", ""), origin, where);
        } else if (named
                && kind.isEmpty()
                && origin.namedKind().isPresent()
                && json.get("metadata").has("uid")) {
            addObject(origin.namedKind().get(), json, origin, where, found);
        } else if (apiVersion.isEmpty() || kind.isEmpty()) {
            refuseIf(
                    origin.rigour() == Rigour.ALONE || ((json.has("items") || named) && holdsPlannedKinds(json)),
                    where
                            + " has no apiVersion and kind. It may be cut short, or not be the output of careen snapshot or of kubectl get -o yaml.");
        } else if (kinds.isMisspelt(apiVersion, kind)) {
            refuseIf(
                    mustBeWhole(json, origin),
                    where + " has the kind \"" + Text.oneLine(kind, 60) + "\", which is misspelt.");
        } else {
            kinds.find(KindNames.idOf(apiVersion, kind))
                    .ifPresentOrElse(
                            planned -> addObject(planned, json, origin, where, found),
                            () -> objects.manifests().ofOtherKind(origin.file(), json));
        }
    }

    /** A folder may hold manifests and templates too, which have no UID. */
    private static boolean mustBeWhole(JsonNode object, Origin origin) {
        return origin.rigour() != Rigour.IN_FOLDER || object.path("metadata").hasNonNull("uid");
    }

    private boolean holdsPlannedKinds(JsonNode json) {
        return json.path("items").valueStream().anyMatch(JsonNode::isPojo) || kinds.areMentionedIn(json.toString());
    }

    private void addList(JsonNode list, String apiVersion, String itemKind, Origin origin, String where) {
        JsonNode items = list.isArray() ? list : list.path("items");
        refuseIf(!items.isArray() && !items.isNull(), where + ": items must be a list.");
        Set<Kind<?>> held = new HashSet<>();
        Set<String> spanned = new HashSet<>();
        Consumer<ExportedObject> note = found -> {
            held.add(found.kind());
            spanned.add(found.object().namespace());
        };
        for (int i = 0; i < items.size(); i++) {
            if (items.get(i) instanceof POJONode decoded) {
                add((ExportedObject) decoded.getPojo(), origin.file(), note);
            } else {
                add(items.get(i), apiVersion, itemKind, origin, where + ", item " + (i + 1), note);
            }
        }
        spanned.remove("");
        if (items.isEmpty()) {
            (itemKind.isEmpty() ? origin.namedKind() : kinds.find(KindNames.idOf(apiVersion, itemKind)))
                    .ifPresent(held::add);
        }
        boolean hasMorePages = !Json.text(list.path("metadata"), "continue").isEmpty();
        objects.addList(held, spanned, hasMorePages, origin.file());
        taken += held.size();
        if (list.has(Export.HEADER)) {
            addHeader(list.get(Export.HEADER), where);
        }
    }

    private void addObject(Kind<?> kind, JsonNode json, Origin origin, String where, Consumer<ExportedObject> found) {
        String type = kind.resource().kind();
        String name = Json.text(json.path("metadata"), "name");
        if (!ExportedObject.isAddressed(kind, json)) {
            refuseIf(
                    mustBeWhole(json, origin),
                    name.isEmpty()
                            ? where + " is a " + type + " without metadata.name."
                            : where + " is the " + type + " " + name
                                    + " without a namespace. That is a manifest, and -f takes objects as the cluster has them. To judge manifests, use careen lint.");
            if (!name.isEmpty()) {
                objects.manifests().withoutNamespace(origin.file(), type, name);
            }
            return;
        }
        try {
            add(
                    ExportedObject.of(
                            kind,
                            decoders.computeIfAbsent(kind, Kind::listDecoder),
                            (ObjectNode) json,
                            origin.document().spellings()),
                    origin.file(),
                    found);
        } catch (RuntimeException malformed) {
            String key = ObjectMeta.key(Json.text(json.path("metadata"), "namespace"), name);
            throw new CommandFailure(
                    origin.file() + ": " + type + " " + key + " cannot be read: " + malformed.getMessage());
        }
    }

    private void add(ExportedObject exported, Path file, Consumer<ExportedObject> found) {
        objects.add(exported, file);
        found.accept(exported);
        taken++;
    }

    private void addHeader(JsonNode header, String where) {
        List<Kind<?>> listed = Json.strings(header.path("listed")).stream()
                .<Kind<?>>flatMap(id -> kinds.find(id).stream())
                .toList();
        try {
            objects.addHeader(listed, Json.stringMap(header.path("unknown")), Json.time(header, "takenAt"));
        } catch (DateTimeException malformed) {
            throw new CommandFailure(where + " has a takenAt that is no time: " + malformed.getMessage());
        }
        taken++;
    }

    private static void refuseIf(boolean fault, String message) {
        if (fault) {
            throw new CommandFailure(message);
        }
    }
}
