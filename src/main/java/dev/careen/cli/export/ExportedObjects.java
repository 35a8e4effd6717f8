package dev.careen.cli.export;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toCollection;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.workload.FailedCreate;
import dev.careen.kube.snapshot.Table;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The objects of an export by kind, and what its lists and its header say of how whole it is. */
final class ExportedObjects {

    private final Map<Kind<?>, Map<String, ExportedObject>> objects = new HashMap<>();

    private final Map<Kind<?>, Coverage> coverage = new HashMap<>();
    private final Map<String, String> whyUnknown = new HashMap<>();
    private final Set<String> namespaces = new HashSet<>();
    private final Set<String> paged = new TreeSet<>();
    private final Set<String> twice = new TreeSet<>();
    private final Set<String> withoutStatus = new TreeSet<>();
    private final StrayManifests manifests = new StrayManifests();
    private @Nullable Instant takenAt;

    StrayManifests manifests() {
        return manifests;
    }

    void add(ExportedObject exported, Path file) {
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
    }

    /** Notes a list that holds these kinds, or would, and whose items are in these namespaces. */
    void addList(Set<Kind<?>> held, Set<String> spanned, boolean hasMorePages, Path file) {
        held.forEach(kind -> coverageOf(kind).addList(spanned, file));
        if (!held.isEmpty() && hasMorePages) {
            paged.add(file.toString());
        }
    }

    /** Notes what a snapshot says of itself. {@code unknown} has the reasons by {@link Export#idOf}. */
    void addHeader(List<Kind<?>> listed, Map<String, String> unknown, @Nullable Instant time) {
        listed.forEach(kind -> coverageOf(kind).addEverywhere());
        whyUnknown.putAll(unknown);
        takenAt = time;
    }

    /** Bundles hold some objects twice. That is no contradiction unless a plan could tell the two apart. */
    private ExportedObject later(ExportedObject one, ExportedObject other) {
        manifests.sameKey(one, other);
        if (one.kind() != FailedCreate.KIND && !one.object().equals(other.object())) {
            twice.add(one.kind().resource().kind() + " " + one.object().meta().key());
        }
        return other.version() >= one.version() ? other : one;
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
        return kind == Pod.KIND || !kind.resource().isNamespaced() || covered.isEverywhere(namespaces)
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

    Instant time() {
        return takenAt == null ? Instant.now() : takenAt;
    }
}
