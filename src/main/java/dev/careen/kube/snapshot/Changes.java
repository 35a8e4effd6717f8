package dev.careen.kube.snapshot;

import dev.careen.kube.meta.KubeObject;
import java.util.Collection;
import java.util.Iterator;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Finds what differs between two states of a table, or of one of its groups. */
public final class Changes {

    private Changes() {}

    /** Hands over each key's earlier and later object where they are not the same record. Null is none. */
    @SuppressWarnings("ReferenceEquality") // What has not changed is the same instance.
    public static <T extends KubeObject> void between(
            Collection<T> earlier, Collection<T> later, BiConsumer<@Nullable T, @Nullable T> change) {
        Iterator<T> olds = earlier.iterator();
        Iterator<T> news = later.iterator();
        T before = next(olds);
        T after = next(news);
        while (before != null || after != null) {
            int order = before == after
                    ? 0
                    : before == null
                            ? 1
                            : after == null
                                    ? -1
                                    : before.meta().key().compareTo(after.meta().key());
            if (before != after) {
                change.accept(order <= 0 ? before : null, order >= 0 ? after : null);
            }
            before = order <= 0 ? next(olds) : before;
            after = order >= 0 ? next(news) : after;
        }
    }

    private static <T> @Nullable T next(Iterator<T> objects) {
        return objects.hasNext() ? objects.next() : null;
    }
}
