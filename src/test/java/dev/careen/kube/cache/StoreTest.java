package dev.careen.kube.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.snapshot.Table;
import dev.careen.sandbox.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class StoreTest {
    private static final Index<ObjectMeta> BY_COLOUR =
            Index.by(meta -> meta.labels().getOrDefault("colour", ""));
    private static final Kind<ObjectMeta> KIND = Kind.metadataOf(Resource.PODS).indexed(BY_COLOUR);

    private final List<String> heard = new ArrayList<>();
    private final Store<ObjectMeta> store = new Store<>(
            KIND,
            table -> {},
            (before, after) ->
                    heard.add(after == null ? "-" + before.name() : (before == null ? "+" : "~") + after.name()));

    private static ObjectMeta object(String namespace, String name, long version, String colour) {
        return ObjectMeta.from(Json.of(Map.of(
                "metadata",
                Map.of(
                        "namespace",
                        namespace,
                        "name",
                        name,
                        "resourceVersion",
                        "" + version,
                        "labels",
                        Map.of("colour", colour)))));
    }

    private static ObjectMeta object(String name, long version) {
        return object("n", name, version, "");
    }

    @Test
    void aRelistReportsWhatWasMissed() {
        store.refill(
                Table.empty(KIND)
                        .with(object("kept", 1))
                        .with(object("changed", 2))
                        .with(object("deleted", 3)),
                3);
        heard.clear();

        store.refill(
                Table.empty(KIND)
                        .with(object("kept", 1))
                        .with(object("changed", 5))
                        .with(object("new", 6)),
                9);

        assertThat(heard).containsExactlyInAnyOrder("~changed", "+new", "-deleted");
    }

    @Test
    void theWatchDoesNotUndoAWriteThatItHasYetToReach() {
        store.refill(Table.empty(KIND).with(object("a", 1)), 1);
        store.observe(object("a", 5));

        store.apply(object("a", 2), false);
        store.apply(object("a", 3), true);

        assertThat(store.table().find("n/a")).map(ObjectMeta::version).contains(5L);
    }

    @Test
    void aLateAnswerDoesNotBringBackADeletedObject() {
        store.refill(Table.empty(KIND).with(object("a", 1)), 1);
        store.apply(object("a", 6), true);

        store.observe(object("a", 5));

        assertThat(store.table().all()).isEmpty();
    }

    @Test
    void indexesAgreeWithAPlainMapAndOldTablesNeverChange() {
        var dice = new Random(3);
        Map<String, ObjectMeta> model = new TreeMap<>();
        Table<ObjectMeta> table = Table.empty(KIND);
        for (int version = 0; version < 2000; version++) {
            String colour = List.of("", "red", "blue").get(dice.nextInt(3));
            ObjectMeta meta =
                    object(List.of("a", "a-b", "ab").get(dice.nextInt(3)), "p" + dice.nextInt(8), version, colour);
            Table<ObjectMeta> before = table;
            List<ObjectMeta> contentBefore = List.copyOf(model.values());
            if (dice.nextBoolean()) {
                model.put(meta.key(), meta);
                table = table.with(meta);
            } else {
                model.remove(meta.key());
                table = table.without(meta.key());
            }
            assertThat(before.all()).containsExactlyElementsOf(contentBefore);
            assertThat(table.in("a"))
                    .containsExactlyElementsOf(model.values().stream()
                            .filter(each -> each.namespace().equals("a"))
                            .toList());
            assertThat(table.by(BY_COLOUR, "red"))
                    .containsExactlyElementsOf(model.values().stream()
                            .filter(each -> each.labels().containsValue("red"))
                            .toList());
        }
    }
}
