package dev.careen.kube.cache;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import java.util.function.Consumer;

/** Keeps one kind's table in step with lists, watch events and the answers to Careen's own writes. */
final class Store<T extends KubeObject> {
    private final Kind<T> kind;
    private final Consumer<Table<T>> publish;
    private final Listener<T> listener;
    private Table<T> table;
    /** Everything up to this resource version is in the table. */
    private long cursor;

    Store(Kind<T> kind, Consumer<Table<T>> publish, Listener<T> listener) {
        this.kind = kind;
        this.publish = publish;
        this.listener = listener;
        this.table = Snapshot.NOTHING.of(kind);
    }

    synchronized Table<T> table() {
        return table;
    }

    synchronized long cursor() {
        return cursor;
    }

    synchronized void advance(long version) {
        cursor = version;
    }

    void refill(Table<T> listed, long version) {
        Table<T> before;
        Table<T> after = listed;
        synchronized (this) {
            before = table;
            for (T object : before.all()) {
                // Written while the list was under way. A list from before the cursor means that etcd was restored.
                if (object.meta().version() > version && version >= cursor) {
                    after = after.with(object);
                }
            }
            cursor = version;
            set(after);
        }
        for (T object : after.all()) {
            T old = before.find(object.meta().key()).orElse(null);
            if (old == null || old.meta().version() != object.meta().version()) {
                listener.changed(old, object);
            }
        }
        for (T old : before.all()) {
            if (after.find(old.meta().key()).isEmpty()) {
                listener.changed(old, null);
            }
        }
    }

    void apply(T object, boolean deleted) {
        T old;
        synchronized (this) {
            cursor = object.meta().version();
            old = table.find(object.meta().key()).orElse(null);
            if (old == null ? deleted : old.meta().version() >= cursor + (deleted ? 1 : 0)) {
                return;
            }
            set(deleted ? table.without(object.meta().key()) : table.with(object));
        }
        listener.changed(old, deleted ? null : object);
    }

    /** Takes in an object that is ahead of the watch. One behind it may have been deleted since. */
    void observe(T object) {
        T old;
        synchronized (this) {
            old = table.find(object.meta().key()).orElse(null);
            long known = Math.max(cursor, old == null ? 0 : old.meta().version());
            if (!table.isKnown() || object.meta().version() <= known) {
                return;
            }
            set(table.with(object));
        }
        listener.changed(old, object);
    }

    synchronized void lose(String why) {
        set(Table.unknown(kind, why));
    }

    private void set(Table<T> next) {
        table = next.compacted();
        publish.accept(table);
    }
}
