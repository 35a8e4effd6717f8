package dev.careen.kube.cache;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Called for each change, on the watch's own thread, after it is in the view. It must not block. */
public interface Listener<T> {
    /** {@code before} is null for a new object, and {@code after} for a deleted one, also if only a relist noticed. */
    void changed(@Nullable T before, @Nullable T after);

    /** A listener that cares only which object changed, in its last known state. */
    static <T> Listener<T> ofEither(Consumer<T> touched) {
        return (before, after) -> touched.accept(after != null ? after : requireNonNull(before));
    }
}
