package dev.careen.plan;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.cluster.model.Selector;
import dev.careen.cluster.view.Snapshot;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class EvictionOrderTest {
    private static final String ENDING = "metadata: {deletionTimestamp: '2026-01-01T12:00:30Z'}";
    private static final String NOT_ITSELF =
            "objectSelector: {matchExpressions: [{key: app, operator: NotIn, values: [hook]}]}";

    /** The drain begins on {@code before}, and is looked at again once {@code since} has happened. */
    private static DynamicTest row(
            String name, String request, UnaryOperator<Sketch> before, UnaryOperator<Sketch> since, String turns) {
        return DynamicTest.dynamicTest(name, () -> {
            Terms terms = Sketch.terms(request);
            List<String> nodes = terms.selection().names();
            Sketch sketch = before.apply(new Sketch());
            Scene start = scene(sketch, nodes);
            Plan plan = sketch.plan(request);
            Map<String, Departures> draining = nodes.stream()
                    .collect(toMap(node -> node, node -> Departures.none(start).covering(node, start, () -> plan)));

            var order = new EvictionOrder(scene(since.apply(sketch), nodes), terms, draining, pod -> false);

            assertThat(nodes.stream()
                            .flatMap(node -> order.turnsOn(node).stream())
                            .map(turn -> turn.pod().name() + ":" + turn.step())
                            .collect(joining(" ")))
                    .isEqualTo(turns);
        });
    }

    private static Scene scene(Sketch sketch, List<String> nodes) {
        Snapshot cluster = sketch.cluster();
        return new Scene(
                cluster,
                sketch.planner().webhooks(),
                pod -> nodes.contains(pod.node()) && Scene.mustLeave(pod, Selector.EVERYTHING, cluster),
                true,
                Sketch.NOW);
    }

    private static Sketch podOf(Sketch sketch, String name, char node, String... more) {
        String app = name.replaceFirst("-.*", "");
        Stream<String> own = Stream.of(
                Sketch.ownedBy("apps/v1", "ReplicaSet", app + "-v1"), "metadata: {labels: {app: " + app + "}}");
        return sketch.pod(name, node, Stream.concat(own, Arrays.stream(more)).toArray());
    }

    private static String rank(String name) {
        return "spec: {priorityClassName: system-" + name + "-critical}";
    }

    @TestFactory
    Stream<DynamicTest> whoseTurnItIs() {
        String unschedulable =
                "{spec: {nodeName: null}, status: {phase: Pending, conditions: [{type: PodScheduled, reason: Unschedulable}]}}";
        return Stream.of(
                row("all at once", "{}", s -> s.web("aab"), s -> s, "web-0:EVICT web-1:EVICT"),
                row(
                        "waves",
                        "{}",
                        s -> s.web("a").deployment("dns", "a", rank("cluster")).deployment("csi", "a", rank("node")),
                        s -> s,
                        "csi-0:LATER dns-0:LATER web-0:EVICT"),
                row(
                        "a wave lasts until its last pod is gone",
                        "{}",
                        s -> s.web("a").deployment("dns", "a", rank("cluster")),
                        s -> podOf(s, "web-0", 'a', ENDING),
                        "dns-0:LATER web-0:WAIT"),
                row("one replica stays", "{}", s -> s.web("aaa"), s -> s, "web-0:EVICT web-1:EVICT web-2:WAIT"),
                row(
                        "across nodes",
                        "{nodes: [a, b], maxUnavailable: 2}",
                        s -> s.node("c", "{}").web("ab"),
                        s -> s,
                        "web-0:EVICT web-1:WAIT"),
                row("while the replacement starts", "{}", s -> s.web("aa"), s -> podOf(s, "web-0", 'B'), "web-1:WAIT"),
                row("until it is Ready", "{}", s -> s.web("aa"), s -> podOf(s, "web-0", 'b'), "web-1:EVICT"),
                row(
                        "even if it is stuck",
                        "{}",
                        s -> s.web("aa"),
                        s -> podOf(s, "web-0", 'B', unschedulable),
                        "web-1:WAIT"),
                row(
                        "or another's lack of a place was accepted",
                        "accept: [NO_PLACE]",
                        s -> s.web("aa"),
                        s -> podOf(s, "web-0", 'B', unschedulable),
                        "web-1:WAIT"),
                row(
                        "unless its own was",
                        "accept: [NO_PLACE]",
                        s -> s.web("aa", Sketch.cpu("5")),
                        s -> podOf(s, "web-0", 'B', unschedulable),
                        "web-1:EVICT"),
                row("a lone ready replica is not paced", "{}", s -> s.web("aB"), s -> s, "web-0:EVICT"),
                row("a bare pod that came after the plan", "{}", s -> s, s -> s.pod("late", 'a'), "late:WAIT"),
                row(
                        "one pod of a workload surges at a time",
                        "surge: true",
                        s -> s.web("aab").budget("web", "maxUnavailable: 0", 3, 3, 3),
                        s -> s,
                        "web-0:SURGE web-1:WAIT"),
                row(
                        "a promised surge is not replaced by an outage",
                        "surge: true",
                        s -> s.web("a").service("web"),
                        s -> s.quota("pods: 1"),
                        "web-0:WAIT"),
                row(
                        "a last backend goes last",
                        "{}",
                        s -> s.web("a").deployment("hook", "a").webhook(NOT_ITSELF),
                        s -> s,
                        "hook-0:WAIT web-0:EVICT"),
                row(
                        "once the replacements exist",
                        "{}",
                        s -> s.web("a").deployment("hook", "a").webhook(NOT_ITSELF),
                        s -> podOf(s, "web-0", 'a', ENDING),
                        "hook-0:WAIT web-0:WAIT"),
                row(
                        "and then it goes",
                        "{}",
                        s -> s.web("a").deployment("hook", "a").webhook(NOT_ITSELF),
                        s -> podOf(s, "web-0", 'B'),
                        "hook-0:EVICT"),
                row(
                        "a later wave waits for its return",
                        "{}",
                        s -> s.web("a", rank("node")).deployment("hook", "a").webhook(NOT_ITSELF),
                        s -> podOf(s, "hook-0", 'B'),
                        "web-0:WAIT"));
    }
}
