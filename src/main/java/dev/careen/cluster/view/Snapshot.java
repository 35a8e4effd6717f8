package dev.careen.cluster.view;

import dev.careen.cluster.model.Stored;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** Everything that the view held at one moment. It never changes. */
public final class Snapshot {
    public static final Snapshot NOTHING = new Snapshot(HashTreePMap.empty());

    private final PMap<Kind<?>, Table<?>> tables;

    private Snapshot(PMap<Kind<?>, Table<?>> tables) {
        this.tables = tables;
    }

    @SuppressWarnings("unchecked") // A table is only ever stored under its own kind.
    public <T extends Stored> Table<T> of(Kind<T> kind) {
        Table<T> table = (Table<T>) tables.get(kind);
        return table != null ? table : Table.unknown(kind, kind + " have not been read yet");
    }

    /** The table of a kind that the answer cannot do without. */
    public <T extends Stored> Table<T> known(Kind<T> kind) {
        Table<T> table = of(kind);
        if (!table.isKnown()) {
            throw new ViewUnavailable("Careen cannot see " + kind + ": " + table.whyUnknown());
        }
        return table;
    }

    public Snapshot with(Table<?> table) {
        return new Snapshot(tables.plus(table.kind(), table));
    }

    public <T extends Stored> Snapshot with(Kind<T> kind, T object) {
        return with(of(kind).with(object));
    }

    public Snapshot without(Kind<?> kind, String key) {
        return with(of(kind).without(key));
    }

    Snapshot forgetting(Kind<?> kind) {
        return new Snapshot(tables.minus(kind));
    }
}
