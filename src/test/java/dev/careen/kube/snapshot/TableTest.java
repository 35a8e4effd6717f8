package dev.careen.kube.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.sandbox.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A table, its index and its changes agree with a plain map, while objects come, change and go. */
class TableTest {

    private static final Index<ObjectMeta> BY_LABEL =
            new Index<>(object -> object.labels().keySet());
    private static final Index<ObjectMeta> ALIKE = Index.<ObjectMeta>by(
                    object -> new TreeMap<>(object.labels()).toString())
            .tagged(object -> object.labels().keySet());
    private static final Kind<ObjectMeta> KIND =
            Kind.metadataOf(Resource.CONFIG_MAPS).indexed(BY_LABEL).indexed(ALIKE);
    private static final List<String> LABELS = List.of("{}", "{a: x}", "{b: x}", "{a: x, b: x}");

    @ParameterizedTest(name = "seed {0}, {1} names")
    @CsvSource({"1, 4", "2, 12", "3, 12", "4, 400"})
    void agreesWithAMap(int seed, int names) {
        var dice = new Random(seed);
        Table<ObjectMeta> table = Table.empty(KIND);
        Map<String, ObjectMeta> plain = new TreeMap<>();

        for (int step = 0; step < 100; step++) {
            Table<ObjectMeta> before = table;
            Map<String, ObjectMeta> earlier = new TreeMap<>(plain);
            List<ObjectMeta> some = Stream.generate(() -> any(dice, names))
                    .limit(dice.nextInt(dice.nextBoolean() ? 3 : names))
                    .toList();
            if (dice.nextBoolean()) {
                table = table.withAll(some);
                some.forEach(object -> plain.put(object.key(), object));
            } else {
                table = table.withoutAll(some);
                some.forEach(object -> plain.remove(object.key()));
            }
            table = dice.nextBoolean() ? table.compacted() : table;

            assertHolds(table, plain);
            assertHolds(before, earlier);
            Map<String, ObjectMeta> compared = new TreeMap<>(earlier);
            Changes.between(before.all(), table.all(), (old, next) -> {
                assertThat(next).isNotSameAs(old);
                follow(old, next, compared);
            });
            assertThat(compared).isEqualTo(plain);
            Map<String, ObjectMeta> stepped = new TreeMap<>(earlier);
            table.stepSince(before).orElseThrow().forEach(change -> follow(change.old(), change.next(), stepped));
            assertThat(stepped).isEqualTo(plain);
        }
    }

    @Test
    void aStepIsKnownOnlyFromTheTableThatItWasTakenFrom() {
        var dice = new Random(1);
        Table<ObjectMeta> start = Table.empty(KIND);
        Table<ObjectMeta> one = start.with(any(dice, 9));

        assertThat(one.with(any(dice, 9)).stepSince(start)).isEmpty();
        assertThat(start.with(any(dice, 9)).stepSince(one)).isEmpty();
    }

    private static void follow(ObjectMeta old, ObjectMeta next, Map<String, ObjectMeta> objects) {
        if (old != null) {
            assertThat(objects.remove(old.key())).isSameAs(old);
        }
        if (next != null) {
            assertThat(objects.put(next.key(), next)).isNull();
        }
    }

    private static void assertHolds(Table<ObjectMeta> table, Map<String, ObjectMeta> plain) {
        assertThat(List.copyOf(table.all())).isEqualTo(List.copyOf(plain.values()));
        IntStream.range(0, 12)
                .mapToObj(number -> "shop/o" + number)
                .forEach(key -> assertThat(table.find(key).orElse(null)).isSameAs(plain.get(key)));
        assertThat(table.keys(BY_LABEL))
                .isEqualTo(Table.of(KIND, plain.values()).keys(BY_LABEL));
        for (String label : List.of("a", "b")) {
            List<ObjectMeta> labelled = plain.values().stream()
                    .filter(object -> object.labels().containsKey(label))
                    .toList();
            assertThat(List.copyOf(table.by(BY_LABEL, label))).isEqualTo(labelled);
            assertThat(table.groupsTagged(ALIKE, label).stream()
                            .flatMap(List::stream)
                            .sorted(Comparator.comparing(ObjectMeta::key))
                            .toList())
                    .isEqualTo(labelled);
        }
    }

    private static ObjectMeta any(Random dice, int names) {
        return ObjectMeta.from(Json.of("metadata: {namespace: shop, name: o%d, labels: %s}"
                .formatted(dice.nextInt(names), LABELS.get(dice.nextInt(4)))));
    }
}
