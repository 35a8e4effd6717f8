package dev.careen.kube.snapshot;

import static java.util.Objects.requireNonNull;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.KubeObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/**
 * A table's objects, grouped by one index. No group is empty.
 *
 * @param keysByTag the keys of the groups that have each of the index's tags
 */
record Groups<T extends KubeObject>(
        Index<T> index, LayeredMap<TreePMap<String, T>> byKey, LayeredMap<TreePSet<String>> keysByTag) {

    static <T extends KubeObject> Groups<T> of(Index<T> index, Collection<T> objects) {
        Map<String, TreeMap<String, T>> members = new HashMap<>();
        for (T object : objects) {
            for (String key : index.keysOf(object)) {
                members.computeIfAbsent(key, any -> new TreeMap<>())
                        .put(object.meta().key(), object);
            }
        }
        Map<String, TreePMap<String, T>> byKey = new HashMap<>();
        Map<String, TreePSet<String>> keysByTag = new HashMap<>();
        members.forEach((key, group) -> {
            byKey.put(key, TreePMap.fromSortedMap(group));
            for (String tag : index.tagsOf(group.firstEntry().getValue())) {
                keysByTag.put(tag, keysByTag.getOrDefault(tag, TreePSet.empty()).plus(key));
            }
        });
        return new Groups<>(index, LayeredMap.of(byKey), LayeredMap.of(keysByTag));
    }

    TreePMap<String, T> get(String key) {
        TreePMap<String, T> group = byKey.get(key);
        return group == null ? TreePMap.empty() : group;
    }

    List<TreePMap<String, T>> tagged(String tag) {
        List<TreePMap<String, T>> groups = new ArrayList<>();
        for (String key : keysTagged(tag)) {
            groups.add(get(key));
        }
        return groups;
    }

    Set<String> keys() {
        return new TreeSet<>(byKey.keys());
    }

    Groups<T> with(List<Change<T>> changes) {
        Edit edit = null;
        for (Change<T> change : changes) {
            Collection<String> left = change.old() == null ? List.of() : index.keysOf(change.old());
            Collection<String> joined = change.next() == null ? List.of() : index.keysOf(change.next());
            if (!left.isEmpty() || !joined.isEmpty()) {
                edit = edit == null ? new Edit() : edit;
                edit.apply(change, left, joined);
            }
        }
        return edit == null ? this : new Groups<>(index, byKey.with(edit.groups), keysByTag.with(edit.tags));
    }

    Groups<T> compacted() {
        return new Groups<>(index, byKey.compacted(), keysByTag.compacted());
    }

    private TreePSet<String> keysTagged(String tag) {
        TreePSet<String> keys = keysByTag.get(tag);
        return keys == null ? TreePSet.empty() : keys;
    }

    /** The groups and the tags that some changes have touched, as they are now. Empty is none. */
    private final class Edit {
        private final Map<String, Optional<TreePMap<String, T>>> groups = new HashMap<>();
        private final Map<String, Optional<TreePSet<String>>> tags = new HashMap<>();

        void apply(Change<T> change, Collection<String> left, Collection<String> joined) {
            for (String key : left) {
                if (!joined.contains(key)) {
                    set(key, group(key).minus(change.key()), requireNonNull(change.old()));
                }
            }
            for (String key : joined) {
                T member = requireNonNull(change.next());
                set(key, group(key).plus(change.key(), member), member);
            }
        }

        private TreePMap<String, T> group(String key) {
            Optional<TreePMap<String, T>> edited = groups.get(key);
            return edited == null ? get(key) : edited.orElse(TreePMap.empty());
        }

        /** {@code member} has just joined the group or left it. */
        private void set(String key, TreePMap<String, T> group, T member) {
            if (group.isEmpty() || (group.size() == 1 && group(key).isEmpty())) {
                for (String tag : index.tagsOf(member)) {
                    TreePSet<String> before =
                            tags.containsKey(tag) ? tags.get(tag).orElse(TreePSet.empty()) : keysTagged(tag);
                    TreePSet<String> keys = group.isEmpty() ? before.minus(key) : before.plus(key);
                    tags.put(tag, keys.isEmpty() ? Optional.empty() : Optional.of(keys));
                }
            }
            groups.put(key, group.isEmpty() ? Optional.empty() : Optional.of(group));
        }
    }
}
