package dev.careen.kube.meta;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** A way to find objects other than by name. An object with no keys is left out. */
public final class Index<T> {

    private final Function<T, Collection<String>> keys;
    private final Function<T, Collection<String>> tags;

    public Index(Function<T, Collection<String>> keys) {
        this(keys, any -> List.of());
    }

    private Index(Function<T, Collection<String>> keys, Function<T, Collection<String>> tags) {
        this.keys = keys;
        this.tags = tags;
    }

    /** By one key, leaving out the objects for which it is empty. */
    public static <T> Index<T> by(Function<T, String> key) {
        return new Index<>(object -> {
            String value = key.apply(object);
            return value.isEmpty() ? List.of() : List.of(value);
        });
    }

    /** With tags by which its groups can be found in turn. Objects that share a key must have the same tags. */
    public Index<T> tagged(Function<T, Collection<String>> tags) {
        return new Index<>(keys, tags);
    }

    public Collection<String> tagsOf(T object) {
        return tags.apply(object);
    }

    public Collection<String> keysOf(T object) {
        return keys.apply(object);
    }
}
