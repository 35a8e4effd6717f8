package dev.careen.kube.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.sandbox.Json;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table, its index and its changes agree with a plain map, while objects come, change and go. */
class TableTest {

    private static final Index<ObjectMeta> BY_LABEL =
            new Index<>(object -> object.labels().keySet());
    private static final Kind<ObjectMeta> KIND =
            Kind.metadataOf(Resource.CONFIG_MAPS).indexed(BY_LABEL);
    private static final List<String> LABELS = List.of("{}", "{a: x}", "{b: x}", "{a: x, b: x}");

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3})
    void agreesWithAMap(int seed) {
        var dice = new Random(seed);
        Table<ObjectMeta> table = Table.empty(KIND);
        Map<String, ObjectMeta> plain = new TreeMap<>();
        for (int step = 0; step < 100; step++) {
            Table<ObjectMeta> before = table;
            Map<String, ObjectMeta> followed = new TreeMap<>(plain);
            List<ObjectMeta> more =
                    Stream.generate(() -> any(dice)).limit(dice.nextInt(5)).toList();
            String gone = any(dice).key();

            table = table.withAll(more).without(gone);

            more.forEach(object -> plain.put(object.key(), object));
            plain.remove(gone);
            assertThat(table.all()).containsExactlyElementsOf(plain.values());
            assertThat(table.keys(BY_LABEL))
                    .isEqualTo(Table.of(KIND, plain.values()).keys(BY_LABEL));
            for (String label : List.of("a", "b")) {
                assertThat(table.by(BY_LABEL, label))
                        .containsExactlyElementsOf(plain.values().stream()
                                .filter(object -> object.labels().containsKey(label))
                                .toList());
            }
            Changes.between(
                    before.all(),
                    table.all(),
                    (old, next) -> assertThat(
                                    next == null ? followed.remove(old.key()) : followed.put(next.key(), next))
                            .isSameAs(old)
                            .isNotSameAs(next));
            assertThat(followed).isEqualTo(plain);
        }
    }

    private static ObjectMeta any(Random dice) {
        return ObjectMeta.from(Json.of("metadata: {namespace: shop, name: o%d, labels: %s}"
                .formatted(dice.nextInt(12), LABELS.get(dice.nextInt(4)))));
    }
}
