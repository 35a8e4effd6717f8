package dev.careen.kube.snapshot;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * The objects of one kind at one moment, sorted by namespace and name. A change makes a new table that shares nearly
 * all of the old one, so a snapshot costs nothing and a simulation can try changes out.
 */
public final class Table<T extends KubeObject> {
    /** For more objects than this, the indexes are built side by side. */
    private static final int MANY = 10_000;

    /** For more changes at once than this, they are also updated side by side. */
    private static final int MANY_CHANGES = 100;

    private final Kind<T> kind;
    private final TreePMap<String, T> objects;
    private final LayeredMap<T> byKey;
    private final List<Groups<T>> indexes;
    private final String whyUnknown;
    private final Set<String> knownIn;
    private final Step<T> step;
    private final Map<Derivation<T, ?>, Object> derived = new ConcurrentHashMap<>();

    /** Something that is worked out from a table alone. An instance must be a constant, since results are filed under it. */
    public interface Derivation<T extends KubeObject, R> {
        R from(Table<T> table);
    }

    /** The changes that made a table out of an earlier one. That one is only named, so that it does not stay in memory. */
    private record Step<T>(@Nullable Object from, Object to, List<Change<T>> changes) {}

    private Table(
            Kind<T> kind,
            TreePMap<String, T> objects,
            LayeredMap<T> byKey,
            List<Groups<T>> indexes,
            String whyUnknown,
            Set<String> knownIn,
            Step<T> step) {
        this.step = step;
        this.kind = kind;
        this.objects = objects;
        this.byKey = byKey;
        this.indexes = indexes;
        this.whyUnknown = whyUnknown;
        this.knownIn = knownIn;
    }

    public static <T extends KubeObject> Table<T> empty(Kind<T> kind) {
        return of(kind, List.of());
    }

    /** Of several objects with one key, it holds the last. */
    public static <T extends KubeObject> Table<T> of(Kind<T> kind, Collection<T> objects) {
        Map<String, T> byKey = new HashMap<>(2 * objects.size());
        TreeMap<String, T> sorted = new TreeMap<>();
        for (T object : objects) {
            byKey.put(object.meta().key(), object);
            sorted.put(object.meta().key(), object);
        }
        List<T> all = List.copyOf(sorted.values());
        Stream<Index<T>> indexes = all.size() > MANY ? kind.indexes().parallelStream() : kind.indexes().stream();
        return new Table<>(
                kind,
                TreePMap.fromSortedMap(sorted),
                LayeredMap.of(byKey),
                indexes.map(index -> Groups.of(index, all)).toList(),
                "",
                Set.of(),
                new Step<>(null, new Object(), List.of()));
    }

    public static <T extends KubeObject> Table<T> unknown(Kind<T> kind, String why) {
        return empty(kind).knownOnlyIn(Set.of(), why);
    }

    public Kind<T> kind() {
        return kind;
    }

    /** The same objects, which are all that there are in these namespaces, and say nothing of the others. */
    public Table<T> knownOnlyIn(Set<String> namespaces, String whyNotElsewhere) {
        return new Table<>(kind, objects, byKey, indexes, whyNotElsewhere, Set.copyOf(namespaces), step);
    }

    /** The same objects, known wherever the other table is. */
    public Table<T> knownLike(Table<?> other) {
        return knownOnlyIn(other.knownIn, other.whyUnknown);
    }

    /** Whether an object that the table lacks in this namespace does not exist. */
    public boolean isKnownIn(String namespace) {
        return isKnown() || knownIn.contains(namespace);
    }

    /** Whether it holds every object of the cluster. If not, what it lacks may exist all the same. */
    public boolean isKnown() {
        return whyUnknown.isEmpty();
    }

    public String whyUnknown() {
        return whyUnknown;
    }

    public int size() {
        return objects.size();
    }

    public Collection<T> all() {
        return objects.values();
    }

    /** By {@link ObjectMeta#key()}, which for a cluster-scoped object is its name. */
    public Optional<T> find(String key) {
        return Optional.ofNullable(byKey.get(key));
    }

    public Optional<T> find(String namespace, String name) {
        return find(ObjectMeta.key(namespace, name));
    }

    public Collection<T> in(String namespace) {
        // '0' follows '/'.
        return objects.isEmpty()
                ? List.of()
                : objects.subMap(namespace + "/", namespace + "0").values();
    }

    /** The same instance for as long as none of its objects changes, so what is derived from it can be cached. */
    public List<T> by(Index<T> index, String key) {
        return groups(index).get(key);
    }

    /** The index's groups that have this tag. None is empty. */
    public List<List<T>> groupsTagged(Index<T> index, String tag) {
        return groups(index).tagged(tag);
    }

    /** In their order. */
    public Set<String> keys(Index<T> index) {
        return groups(index).keys();
    }

    private Groups<T> groups(Index<T> index) {
        return indexes.get(kind.indexes().indexOf(index));
    }

    /** Worked out once for this table, unless several threads ask at the same time. */
    @SuppressWarnings("unchecked") // A result is only ever stored under its own derivation.
    public <R> R derived(Derivation<T, R> derivation) {
        Object result = derived.get(derivation);
        if (result == null) {
            Object fresh = derivation.from(this);
            result = requireNonNullElse(derived.putIfAbsent(derivation, fresh), fresh);
        }
        return (R) result;
    }

    /** What has changed, if this table was made from the earlier one in a single step. */
    public Optional<List<Change<T>>> stepSince(Table<T> earlier) {
        return earlier.step.to().equals(step.from()) ? Optional.of(step.changes()) : Optional.empty();
    }

    public Table<T> with(T object) {
        return changed(Map.of(object.meta().key(), Optional.of(object)));
    }

    public Table<T> without(String key) {
        return changed(Map.of(key, Optional.empty()));
    }

    /** Of several objects with one key, it takes the last. */
    public Table<T> withAll(Collection<T> more) {
        Map<String, Optional<T>> next = new HashMap<>();
        more.forEach(object -> next.put(object.meta().key(), Optional.of(object)));
        return changed(next);
    }

    public Table<T> withoutAll(Collection<T> gone) {
        Map<String, Optional<T>> next = new HashMap<>();
        gone.forEach(object -> next.put(object.meta().key(), Optional.empty()));
        return changed(next);
    }

    /**
     * An equal table that stays quick to read and holds on to few replaced objects. Whoever makes a long series of changes
     * calls this after each. Now and then it copies the table, so a change that is only tried out goes without it.
     */
    public Table<T> compacted() {
        List<Groups<T>> compacted = new ArrayList<>(indexes);
        compacted.replaceAll(Groups::compacted);
        return new Table<>(kind, objects, byKey.compacted(), compacted, whyUnknown, knownIn, step);
    }

    /** Empty removes a key. */
    private Table<T> changed(Map<String, Optional<T>> next) {
        List<Change<T>> changes = new ArrayList<>(next.size());
        next.forEach((key, object) -> changes.add(new Change<>(key, byKey.get(key), object.orElse(null))));
        ForkJoinTask<List<Groups<T>>> regrouping = changes.size() > MANY_CHANGES
                ? ForkJoinTask.adapt(() -> indexes.parallelStream()
                                .map(groups -> groups.with(changes))
                                .toList())
                        .fork()
                : null;
        TreePMap<String, T> sorted = objects;
        for (Change<T> change : changes) {
            T object = change.next();
            sorted = object == null ? sorted.minus(change.key()) : sorted.plus(change.key(), object);
        }
        return new Table<>(
                kind,
                sorted,
                byKey.with(next),
                regrouping == null ? regrouped(changes) : regrouping.join(),
                whyUnknown,
                knownIn,
                new Step<>(step.to(), new Object(), changes));
    }

    private List<Groups<T>> regrouped(List<Change<T>> changes) {
        List<Groups<T>> regrouped = new ArrayList<>(indexes.size());
        for (Groups<T> groups : indexes) {
            regrouped.add(groups.with(changes));
        }
        return regrouped;
    }
}
