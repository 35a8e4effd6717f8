package dev.careen.cli.source;

import dev.careen.cli.io.CommandFailure;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ListDecoder;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import dev.careen.util.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** A cluster's objects, kind by kind. */
public interface ObjectSource {

    /** Hands over each object of the kind. Returns why the kind is unknown, or empty if those were all. */
    Optional<String> list(Kind<?> kind, Consumer<JsonNode> each);

    /** The results in the kinds' order. A source may work on several at once. */
    <R> List<R> map(List<Kind<?>> kinds, Function<Kind<?>, R> work);

    /** When the objects were as it gives them. */
    Instant time();

    default Snapshot snapshot(List<Kind<?>> kinds) {
        Snapshot cluster = Snapshot.NOTHING;
        for (Table<?> table : this.<Table<?>>map(kinds, this::table)) {
            cluster = cluster.with(table);
        }
        return cluster;
    }

    private <T extends KubeObject> Table<T> table(Kind<T> kind) {
        List<T> objects = new ArrayList<>();
        ListDecoder<T> decoder = kind.listDecoder();
        Optional<String> whyUnknown = list(kind, json -> objects.add(decode(kind, decoder, json)));
        return whyUnknown.map(why -> Table.unknown(kind, why)).orElseGet(() -> Table.of(kind, objects));
    }

    private static <T extends KubeObject> T decode(Kind<T> kind, ListDecoder<T> decoder, JsonNode json) {
        try {
            return decoder.decode(json);
        } catch (RuntimeException malformed) {
            JsonNode meta = json.path("metadata");
            String key = ObjectMeta.key(Json.text(meta, "namespace"), Json.text(meta, "name"));
            throw new CommandFailure(kind.resource().kind() + " " + key + " cannot be read: " + malformed.getMessage());
        }
    }
}
