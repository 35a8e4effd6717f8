package dev.careen.kube.meta;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** A way to find objects other than by name. An object with no keys is left out. */
public final class Index<T> {

    private final Function<T, Collection<String>> keys;

    public Index(Function<T, Collection<String>> keys) {
        this.keys = keys;
    }

    /** By one key, leaving out the objects for which it is empty. */
    public static <T> Index<T> by(Function<T, String> key) {
        return new Index<>(object -> {
            String value = key.apply(object);
            return value.isEmpty() ? List.of() : List.of(value);
        });
    }

    public Collection<String> keysOf(T object) {
        return keys.apply(object);
    }
}
