package dev.careen.kube.meta;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** A way to find objects other than by name. An object with no keys is left out. */
public record Index<T>(Function<T, Collection<String>> keys) {
    /** By one key, leaving out the objects for which it is empty. */
    public static <T> Index<T> by(Function<T, String> key) {
        return new Index<>(object -> {
            String value = key.apply(object);
            return value.isEmpty() ? List.of() : List.of(value);
        });
    }
}
