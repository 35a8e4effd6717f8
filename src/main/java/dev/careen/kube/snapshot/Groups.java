package dev.careen.kube.snapshot;

import static java.util.Objects.requireNonNull;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.KubeObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.pcollections.TreePSet;

/**
 * A table's objects, grouped by one index. No group is empty. A group is a list in the order of the objects' keys, which a
 * change copies: groups are small, and a list is quicker to copy and to read than a persistent tree is to change.
 *
 * @param keysByTag the keys of the groups that have each of the index's tags
 */
record Groups<T extends KubeObject>(Index<T> index, LayeredMap<List<T>> byKey, LayeredMap<TreePSet<String>> keysByTag) {

    private static final Comparator<KubeObject> IN_ORDER =
            (one, other) -> one.meta().key().compareTo(other.meta().key());

    /** The objects are in the order of their keys. */
    static <T extends KubeObject> Groups<T> of(Index<T> index, List<T> objects) {
        Map<String, List<T>> byKey = new HashMap<>();
        for (T object : objects) {
            for (String key : index.keysOf(object)) {
                List<T> group = byKey.computeIfAbsent(key, any -> new ArrayList<>());
                // An index may give an object the same key twice.
                if (group.isEmpty() || IN_ORDER.compare(group.get(group.size() - 1), object) != 0) {
                    group.add(object);
                }
            }
        }
        byKey.replaceAll((key, group) -> List.copyOf(group));
        Map<String, TreePSet<String>> keysByTag = new HashMap<>();
        byKey.forEach((key, group) -> {
            for (String tag : index.tagsOf(group.get(0))) {
                keysByTag.put(tag, keysByTag.getOrDefault(tag, TreePSet.empty()).plus(key));
            }
        });
        return new Groups<>(index, LayeredMap.of(byKey), LayeredMap.of(keysByTag));
    }

    List<T> get(String key) {
        List<T> group = byKey.get(key);
        return group == null ? List.of() : group;
    }

    List<List<T>> tagged(String tag) {
        List<List<T>> groups = new ArrayList<>();
        for (String key : keysTagged(tag)) {
            groups.add(get(key));
        }
        return groups;
    }

    Set<String> keys() {
        return new TreeSet<>(byKey.keys());
    }

    Groups<T> with(List<Change<T>> changes) {
        Map<String, List<T>> edited = new HashMap<>();
        Function<String, List<T>> copy = key -> new ArrayList<>(get(key));
        for (Change<T> change : changes) {
            T old = change.old();
            T next = change.next();
            Collection<String> joined = next == null ? List.of() : index.keysOf(next);
            if (old != null) {
                for (String key : index.keysOf(old)) {
                    if (!joined.contains(key)) {
                        remove(edited.computeIfAbsent(key, copy), old);
                    }
                }
            }
            for (String key : joined) {
                put(edited.computeIfAbsent(key, copy), requireNonNull(next));
            }
        }
        return edited.isEmpty() ? this : withGroups(edited);
    }

    Groups<T> compacted() {
        return new Groups<>(index, byKey.compacted(), keysByTag.compacted());
    }

    private Groups<T> withGroups(Map<String, List<T>> edited) {
        Map<String, Optional<List<T>>> groups = new HashMap<>();
        Map<String, Optional<TreePSet<String>>> tags = new HashMap<>();
        edited.forEach((key, group) -> {
            groups.put(key, group.isEmpty() ? Optional.empty() : Optional.of(Collections.unmodifiableList(group)));
            List<T> before = get(key);
            if (group.isEmpty() != before.isEmpty()) {
                for (String tag : index.tagsOf((group.isEmpty() ? before : group).get(0))) {
                    TreePSet<String> had =
                            tags.containsKey(tag) ? tags.get(tag).orElse(TreePSet.empty()) : keysTagged(tag);
                    TreePSet<String> keys = group.isEmpty() ? had.minus(key) : had.plus(key);
                    tags.put(tag, keys.isEmpty() ? Optional.empty() : Optional.of(keys));
                }
            }
        });
        return new Groups<>(index, byKey.with(groups), keysByTag.with(tags));
    }

    private TreePSet<String> keysTagged(String tag) {
        TreePSet<String> keys = keysByTag.get(tag);
        return keys == null ? TreePSet.empty() : keys;
    }

    private void put(List<T> group, T object) {
        int place = Collections.binarySearch(group, object, IN_ORDER);
        if (place >= 0) {
            group.set(place, object);
        } else {
            group.add(-place - 1, object);
        }
    }

    private void remove(List<T> group, T object) {
        int place = Collections.binarySearch(group, object, IN_ORDER);
        if (place >= 0) {
            group.remove(place);
        }
    }
}
