package dev.careen.kube.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodAffinityTerm;
import dev.careen.sandbox.Json;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The indexes find what a look at every pod finds, while pods come, change and go. */
class PodsByLabelTest {
    private static final List<String> NAMESPACES = List.of("shop", "shop-eu", "bank");
    private static final List<String> LABELS =
            List.of("{}", "{app: a}", "{app: b}", "{app: ''}", "{app: a, tier: x}", "{tier: y}");
    private static final List<String> SELECTORS = List.of(
            "null",
            "{}",
            "{matchLabels: {app: a}}",
            "{matchLabels: {app: '', tier: x}}",
            "{matchExpressions: [{key: app, operator: In, values: [b, '']}]}",
            "{matchExpressions: [{key: app, operator: NotIn, values: [a]}]}",
            "{matchExpressions: [{key: app, operator: Exists}, {key: tier, operator: In, values: [x, y]}]}");
    private static final List<String> REACHES =
            List.of("namespaces: []", "namespaces: [bank, shop]", "namespaceSelector: {}");

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3})
    void agreesWithAScan(int seed) {
        var dice = new Random(seed);
        Table<Pod> pods = Table.empty(Pod.KIND);
        for (int step = 0; step < 200; step++) {
            Pod pod = anyPod(dice);
            pods = dice.nextInt(4) == 0 ? pods.without(pod.meta().key()) : pods.with(pod);
            Selector selector = pod.spec().placement().antiAffinity().get(0).pods();

            assertThat(PodsByLabel.selected(pods, pod.namespace(), selector))
                    .containsExactlyInAnyOrderElementsOf(pods.in(pod.namespace()).stream()
                            .filter(other -> selector.matches(other.meta().labels()))
                            .toList());
            assertThat(PodsByLabel.mayAvoid(pods, pod))
                    .containsAll(pods.all().stream()
                            .filter(other -> avoids(other, pod))
                            .toList());
        }
    }

    private static boolean avoids(Pod holder, Pod pod) {
        PodAffinityTerm term = holder.spec().placement().antiAffinity().get(0);
        boolean reaches = term.isCrossNamespace()
                ? term.selectsNamespaces() || term.namespaces().contains(pod.namespace())
                : holder.namespace().equals(pod.namespace());
        return reaches && term.pods().matches(pod.meta().labels());
    }

    private static Pod anyPod(Random dice) {
        return Pod.from(Json.of("""
                metadata: {namespace: %s, name: pod-%d, labels: %s}
                spec:
                  nodeName: a
                  affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: %s, %s}]}}
                """.formatted(
                one(NAMESPACES, dice), dice.nextInt(15), one(LABELS, dice), one(SELECTORS, dice), one(REACHES, dice))));
    }

    private static String one(List<String> choices, Random dice) {
        return choices.get(dice.nextInt(choices.size()));
    }
}
