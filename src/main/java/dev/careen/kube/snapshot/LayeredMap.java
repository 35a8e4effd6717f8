package dev.careen.kube.snapshot;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * An immutable map that is read nearly as fast as a {@link HashMap}. It is one, with a persistent map of the later changes
 * on top. A look-up in a persistent map alone would be most of a plan's time.
 */
final class LayeredMap<V> {
    /** The base is copied once the changes are more than one for this many of its entries. */
    private static final int ENTRIES_PER_CHANGE = 8;

    /** One change to the persistent map takes as long as copying this many entries. */
    private static final int ENTRIES_PER_COPY = 16;

    private static final int FEW = 8;

    private final Map<String, V> base;

    /** Empty stands for a removal. */
    private final PMap<String, Optional<V>> changes;

    private LayeredMap(Map<String, V> base, PMap<String, Optional<V>> changes) {
        this.base = base;
        this.changes = changes;
    }

    static <V> LayeredMap<V> empty() {
        return of(Map.of());
    }

    /** Takes the map over, so the caller must not change it again. */
    static <V> LayeredMap<V> of(Map<String, V> entries) {
        return new LayeredMap<>(entries, HashTreePMap.empty());
    }

    @Nullable
    V get(String key) {
        Optional<V> changed = changes.isEmpty() ? null : changes.get(key);
        return changed == null ? base.get(key) : changed.orElse(null);
    }

    /** Empty removes a key. */
    LayeredMap<V> with(Map<String, Optional<V>> more) {
        if (more.isEmpty()) {
            return this;
        }
        if (more.size() > FEW && more.size() * ENTRIES_PER_COPY > base.size()) {
            Map<String, V> all = merged();
            apply(more, all);
            return of(all);
        }
        PMap<String, Optional<V>> later = changes;
        for (Map.Entry<String, Optional<V>> change : more.entrySet()) {
            boolean undone = change.getValue().isEmpty() && !base.containsKey(change.getKey());
            later = undone ? later.minus(change.getKey()) : later.plus(change.getKey(), change.getValue());
        }
        return new LayeredMap<>(base, later);
    }

    Set<String> keys() {
        return (changes.isEmpty() ? base : merged()).keySet();
    }

    /** The same entries, in one layer if the changes have become many. */
    LayeredMap<V> compacted() {
        return changes.size() * ENTRIES_PER_CHANGE > base.size() ? of(merged()) : this;
    }

    private Map<String, V> merged() {
        Map<String, V> all = new HashMap<>(base);
        apply(changes, all);
        return all;
    }

    private static <V> void apply(Map<String, Optional<V>> changes, Map<String, V> to) {
        for (Map.Entry<String, Optional<V>> change : changes.entrySet()) {
            if (change.getValue().isPresent()) {
                to.put(change.getKey(), change.getValue().get());
            } else {
                to.remove(change.getKey());
            }
        }
    }
}
