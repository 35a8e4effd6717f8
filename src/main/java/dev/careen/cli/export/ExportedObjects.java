package dev.careen.cli.export;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toCollection;

import dev.careen.cli.io.CommandFailure;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ListDecoder;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.workload.FailedCreate;
import dev.careen.kube.snapshot.Table;
import dev.careen.util.Json;
import dev.careen.util.Text;
import dev.careen.util.yaml.Document;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;

/** Sorts the objects of an export by kind, out of any documents, lists and arrays. Kinds that no plan reads are dropped. */
final class ExportedObjects {
    /** How a file came to be read, which decides whether content that is no export is a fault. */
    enum Rigour {
        ALONE,
        AMONG_OTHERS,
        IN_FOLDER
    }

    /** What is known of the file and the document that are being read. */
    private record Origin(Path file, Document document, Rigour rigour, Optional<Kind<?>> namedKind) {}

    private record Found(Kind<?> kind, String namespace) {}

    private final KindNames kinds;
    private final Map<Kind<?>, Map<String, ExportedObject>> objects = new HashMap<>();
    private final Map<Kind<?>, ListDecoder<? extends KubeObject>> decoders = new HashMap<>();
    private final Map<Kind<?>, Coverage> coverage = new HashMap<>();
    private final Map<String, String> whyUnknown = new HashMap<>();
    private final Set<String> namespaces = new HashSet<>();
    private final Set<String> paged = new TreeSet<>();
    private final Set<String> twice = new TreeSet<>();
    private final Set<String> withoutStatus = new TreeSet<>();
    private final StrayManifests manifests = new StrayManifests();
    private @Nullable Instant takenAt;
    private boolean onlySnapshots = true;
    private int taken;

    ExportedObjects(KindNames kinds) {
        this.kinds = kinds;
    }

    StrayManifests manifests() {
        return manifests;
    }

    KindNames kinds() {
        return kinds;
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
            JsonNode json, String listVersion, String listKind, Origin origin, String where, Consumer<Found> found) {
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
                            () -> manifests.ofOtherKind(origin.file(), json));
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
        Consumer<Found> note = found -> {
            held.add(found.kind());
            spanned.add(found.namespace());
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
        for (Kind<?> kind : held) {
            // A list with the objects of one namespace may have been made without -A, whatever its file is called.
            boolean whole = spanned.isEmpty();
            coverageOf(kind).addList(spanned, whole, origin.file());
            taken++;
        }
        if (!held.isEmpty() && !Json.text(list.path("metadata"), "continue").isEmpty()) {
            paged.add(origin.file().toString());
        }
        if (list.has(Export.HEADER)) {
            takeHeader(list.get(Export.HEADER), where);
        }
    }

    private void addObject(Kind<?> kind, JsonNode json, Origin origin, String where, Consumer<Found> found) {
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
                manifests.withoutNamespace(origin.file(), type, name);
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

    private void add(ExportedObject exported, Path file, Consumer<Found> found) {
        manifests.note(file, exported);
        Kind<?> kind = exported.kind();
        ObjectMeta meta = exported.object().meta();
        if (exported.guessed()) {
            withoutStatus.add(kind.resource().kind() + " " + meta.key());
        }
        if (exported.selected()) {
            objects.computeIfAbsent(kind, any -> new LinkedHashMap<>()).merge(meta.key(), exported, this::later);
        }
        if (kind == Namespace.KIND || !meta.namespace().isEmpty()) {
            namespaces.add(kind == Namespace.KIND ? meta.name() : meta.namespace());
        }
        coverageOf(kind).addObjectIn(meta.namespace());
        found.accept(new Found(kind, meta.namespace()));
        taken++;
    }

    /** Bundles hold some objects twice. That is no contradiction unless a plan could tell the two apart. */
    private ExportedObject later(ExportedObject one, ExportedObject other) {
        manifests.sameKey(one, other);
        if (one.kind() != FailedCreate.KIND && !one.object().equals(other.object())) {
            twice.add(one.kind().resource().kind() + " " + one.object().meta().key());
        }
        return other.version() >= one.version() ? other : one;
    }

    private void takeHeader(JsonNode header, String where) {
        Json.strings(header.path("listed"))
                .forEach(id -> kinds.find(id).ifPresent(kind -> coverageOf(kind).addEverywhere()));
        whyUnknown.putAll(Json.stringMap(header.path("unknown")));
        try {
            takenAt = Json.time(header, "takenAt");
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

    private Coverage coverageOf(Kind<?> kind) {
        return coverage.computeIfAbsent(kind, any -> new Coverage());
    }

    /** Pods count as known wherever any are, and {@link Contradictions} looks for those that are missing. */
    <T extends KubeObject> Table<T> table(Kind<T> kind) {
        Coverage covered = coverage.getOrDefault(kind, new Coverage());
        if (covered.isNowhere()) {
            return Table.unknown(kind, whyUnknown.getOrDefault(Export.idOf(kind.resource()), "the export holds none"));
        }
        @SuppressWarnings("unchecked") // Each was decoded by this kind.
        List<T> decoded = objects.getOrDefault(kind, Map.of()).values().stream()
                .map(each -> (T) each.object())
                .toList();
        Table<T> table = Table.of(kind, decoded);
        return kind == Pod.KIND || !KindNames.isNamespaced(kind) || covered.isEverywhere(namespaces)
                ? table
                : table.knownOnlyIn(covered.among(namespaces), "the export holds those of some namespaces only");
    }

    /** The fields of the object that {@link ExportedObject#rest} keeps. */
    JsonNode jsonOf(Kind<?> kind, KubeObject object) {
        return requireNonNull(
                        objects.getOrDefault(kind, Map.of()).get(object.meta().key()))
                .rest();
    }

    List<String> doubts() {
        return Stream.of(
                        Contradictions.sentence(
                                "The export is one page of several, since a list has metadata.continue: %s.", paged),
                        Contradictions.sentence(
                                "The export holds two versions of %s. The plan uses the later one.", twice),
                        Contradictions.sentence(
                                "The export has no status for %s. The plan assumes that all is well there.",
                                withoutStatus))
                .flatMap(Optional::stream)
                .toList();
    }

    Set<String> occupiedNamespaces() {
        return coverage.values().stream()
                .flatMap(Coverage::occupied)
                .filter(not(String::isEmpty))
                .collect(toCollection(TreeSet::new));
    }

    boolean mentions(Kind<?> kind) {
        return !coverageOf(kind).isNowhere() || whyUnknown.containsKey(Export.idOf(kind.resource()));
    }

    boolean isEmpty() {
        return taken == 0;
    }

    /** A snapshot says what it covers, and its controllers' results are in it. */
    boolean isSnapshot() {
        return onlySnapshots;
    }

    Instant time() {
        return takenAt == null ? Instant.now() : takenAt;
    }
}
