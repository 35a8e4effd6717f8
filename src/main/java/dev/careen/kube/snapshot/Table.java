package dev.careen.kube.snapshot;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * The objects of one kind at one moment, sorted by namespace and name. A change makes a new table that shares nearly
 * all of the old one, so a snapshot costs nothing and a simulation can try changes out.
 */
public final class Table<T extends KubeObject> {
    private final Kind<T> kind;
    private final TreePMap<String, T> objects;
    private final List<TreePMap<String, TreePMap<String, T>>> indexes;
    private final String whyUnknown;

    private Table(
            Kind<T> kind,
            TreePMap<String, T> objects,
            List<TreePMap<String, TreePMap<String, T>>> indexes,
            String whyUnknown) {
        this.kind = kind;
        this.objects = objects;
        this.indexes = indexes;
        this.whyUnknown = whyUnknown;
    }

    public static <T extends KubeObject> Table<T> empty(Kind<T> kind) {
        return unknown(kind, "");
    }

    public static <T extends KubeObject> Table<T> unknown(Kind<T> kind, String why) {
        return new Table<>(
                kind, TreePMap.empty(), Collections.nCopies(kind.indexes().size(), TreePMap.empty()), why);
    }

    public Kind<T> kind() {
        return kind;
    }

    /** An unknown table holds nothing, which says nothing about the cluster. */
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

    /** By {@link Meta#key()}, which for a cluster-scoped object is its name. */
    public Optional<T> find(String key) {
        return Optional.ofNullable(objects.get(key));
    }

    public Optional<T> find(String namespace, String name) {
        return find(ObjectMeta.key(namespace, name));
    }

    public Collection<T> in(String namespace) {
        return under(namespace, objects);
    }

    /** The groups whose keys begin with the namespace and a slash. None is empty. */
    public Collection<? extends NavigableMap<String, T>> groupsUnder(Index<T> index, String namespace) {
        return under(namespace, groups(index));
    }

    private static <V> Collection<V> under(String namespace, TreePMap<String, V> byKey) {
        // '0' follows '/'.
        return byKey.subMap(namespace + "/", namespace + "0").values();
    }

    public Collection<T> by(Index<T> index, String key) {
        return group(index, key).values();
    }

    /** The same instance for as long as none of its objects changes, so what is derived from it can be cached. */
    public Map<String, T> group(Index<T> index, String key) {
        return groups(index).getOrDefault(key, TreePMap.empty());
    }

    public Set<String> keys(Index<T> index) {
        return groups(index).keySet();
    }

    private TreePMap<String, TreePMap<String, T>> groups(Index<T> index) {
        return indexes.get(kind.indexes().indexOf(index));
    }

    public Table<T> with(T object) {
        String key = object.meta().key();
        return new Table<>(kind, objects.plus(key, object), reindexed(key, object), whyUnknown);
    }

    public Table<T> without(String key) {
        return new Table<>(kind, objects.minus(key), reindexed(key, null), whyUnknown);
    }

    private List<TreePMap<String, TreePMap<String, T>>> reindexed(String key, @Nullable T next) {
        if (indexes.isEmpty()) {
            return indexes;
        }
        T previous = objects.get(key);
        var changed = new ArrayList<>(indexes);
        for (int i = 0; i < changed.size(); i++) {
            Function<T, Collection<String>> keys = kind.indexes().get(i).keys();
            Collection<String> wanted = next == null ? List.of() : keys.apply(next);
            var index = changed.get(i);
            for (String old : previous == null ? List.<String>of() : keys.apply(previous)) {
                if (!wanted.contains(old)) {
                    var rest = index.getOrDefault(old, TreePMap.empty()).minus(key);
                    index = rest.isEmpty() ? index.minus(old) : index.plus(old, rest);
                }
            }
            for (String each : wanted) {
                index = index.plus(
                        each, index.getOrDefault(each, TreePMap.empty()).plus(key, next));
            }
            changed.set(i, index);
        }
        return changed;
    }
}
