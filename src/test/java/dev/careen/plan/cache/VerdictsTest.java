package dev.careen.plan.cache;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.namespace.MetadataKinds;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.storage.PersistentVolume;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.model.workload.Workload;
import dev.careen.plan.RandomCluster;
import dev.careen.plan.TestCluster;
import dev.careen.plan.result.NodeCheck;
import dev.careen.plan.simulation.Planner;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class VerdictsTest {

    private static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("verdicts.seeds", 10));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void aKeptVerdictIsWhatAFreshPlanWouldSay(int seed) {
        var cluster = new RandomCluster(seed);
        var verdicts = new Verdicts();
        for (int step = 0; step < 25; step++) {
            String change = cluster.change();
            Planner planner = cluster.sketch.planner();
            Verdicts.Reading kept = verdicts.at(planner);
            Verdicts.Reading fresh = new Verdicts().at(planner);
            for (Node node : cluster.nodes()) {
                assertThat(kept.of(node)).as("step %d: %s", step, change).isEqualTo(fresh.of(node));
            }
        }
    }

    private static Stream<Arguments> changes() {
        return Stream.of(
                change("nothing", s -> s, ""),
                change("a heartbeat", s -> s.node("c", "metadata: {resourceVersion: '9'}"), ""),
                change(
                        "a Secret's contents",
                        s -> s.add(MetadataKinds.SECRETS, "key", "metadata: {resourceVersion: '9'}"),
                        ""),
                change("a pod, and so its siblings", s -> s.remove(Pod.KIND, "web-0"), "abc"),
                change("a budget, and so its pods", s -> s.budget("web", "maxUnavailable: 1", 3, 2, 3), "abc"),
                change("a Service, and so its backends", s -> s.service("api"), "de"),
                change("a Secret, and so its namespace", s -> s.remove(MetadataKinds.SECRETS, "key"), "abcdefg"),
                change("a node's annotation", s -> s.node("c", "metadata: {annotations: {careen.dev/note: x}}"), "c"),
                change("a node that joins", s -> s.node("h", "{}"), "h"),
                change(
                        "a cordon, and so the drains that need the node",
                        s -> s.node("f", "spec: {unschedulable: true}"),
                        "abcef"),
                change("a DaemonSet's pod", s -> s.remove(Pod.KIND, "agent-6"), "g"),
                change("a namespace, and so all", s -> s.put(Namespace.KIND, "metadata: {name: other}"), "abcdefg"));
    }

    private static Arguments change(String name, UnaryOperator<TestCluster> change, String touched) {
        return Arguments.of(name, change, touched);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("changes")
    void onlyWhatAChangeTouchesIsPlannedAgain(String name, UnaryOperator<TestCluster> change, String touched) {
        var cluster = new TestCluster().add(MetadataKinds.SECRETS, "key");
        "cdefg".chars().forEach(node -> cluster.node(Character.toString(node), "{}"));

        cluster.web("abc").deployment("api", "de").workload(Workload.DAEMON_SETS, "agent", "abcdefg", "{}");
        var verdicts = new Verdicts();
        List<NodeCheck> before = all(verdicts, cluster);

        List<NodeCheck> after = all(verdicts, change.apply(cluster));

        assertThat(plannedAgain(before, after)).isEqualTo(touched);
    }

    @SuppressWarnings("ReferenceEquality") // A verdict that was kept is the same instance.
    private static String plannedAgain(List<NodeCheck> before, List<NodeCheck> after) {
        return IntStream.range(0, after.size())
                .filter(i -> i >= before.size() || after.get(i) != before.get(i))
                .mapToObj(i -> after.get(i).node())
                .collect(joining());
    }

    @Test
    void aChangedHoldEndsTheVerdictsOfNodesWithAStatefulSetsMembers() {
        String hold = "metadata: {annotations: {careen.dev/hold: '{\"maintenance\": \"other\", \"since\": %d}'}}";
        var cluster = new TestCluster()
                .node("c", "{}")
                .node("d", "{}")
                .node("e", hold.formatted(1))
                .workload(Workload.STATEFUL_SETS, "db", "ab", "{}")
                .deployment("web", "cd");
        var verdicts = new Verdicts();
        List<NodeCheck> before = all(verdicts, cluster);

        List<NodeCheck> after = all(verdicts, cluster.node("e", hold.formatted(2)));

        assertThat(plannedAgain(before, after)).isEqualTo("abe");
    }

    @Test
    void aVerdictEndsWhenTheZoneThatASpreadNeedsFills() {
        var cluster = new TestCluster().spreadOverASmallZone("{}");
        var verdicts = new Verdicts();
        assertThat(all(verdicts, cluster).get(0).findings()).noneMatch(Finding::blocks);

        cluster.pod("other", 'c', TestCluster.cpu("3"), "metadata: {namespace: elsewhere}");

        assertThat(all(verdicts, cluster).get(0).findings())
                .extracting(Finding::code)
                .contains(FindingCode.NO_PLACE);
    }

    @Test
    void aVerdictEndsWhenPodsThatShareADiskGetASecondNodeToGoTo() {
        var cluster = new TestCluster()
                .put(PersistentVolume.KIND, "{metadata: {name: disk}, spec: {csi: {driver: disk}}}")
                .add(PersistentVolumeClaim.KIND, "data", "spec: {volumeName: disk, accessModes: [ReadWriteOnce]}")
                .deployment("web", "aa", "spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}");
        var verdicts = new Verdicts();
        assertThat(all(verdicts, cluster).get(0).findings())
                .extracting(Finding::code)
                .doesNotContain(FindingCode.REPLACEMENT_UNHEALTHY);

        cluster.node("c", "{}");

        assertThat(all(verdicts, cluster).get(0).findings())
                .extracting(Finding::code)
                .contains(FindingCode.REPLACEMENT_UNHEALTHY);
    }

    @Test
    void aTightFitIsPlannedAgainOnlyWhenItsOwnPoolChanges() {
        String small = "metadata: {labels: {pool: small}}";
        String inSmall = "spec: {nodeSelector: {pool: small}}";
        var cluster = new TestCluster()
                .node("a", small)
                .node("b", small)
                .node("c", small)
                .node("d", "{}")
                .deployment("large", "a", TestCluster.cpu("3"), inSmall)
                .deployment("medium", "aa", TestCluster.cpu("1500m"), inSmall);
        var verdicts = new Verdicts();
        NodeCheck first = all(verdicts, cluster).get(0);
        assertThat(cluster.plan("{}").notChecked().toString()).contains("scores nodes");

        cluster.node("d", "spec: {unschedulable: true}").pod("other", 'd', "metadata: {namespace: elsewhere}");
        assertThat(all(verdicts, cluster).get(0)).isSameAs(first);

        cluster.pod("other", 'c', TestCluster.cpu("3"), "metadata: {namespace: elsewhere}");
        assertThat(all(verdicts, cluster).get(0).findings())
                .extracting(Finding::code)
                .contains(FindingCode.NO_PLACE);
    }

    @Test
    void aVerdictEndsWhenThePodThatItWaitsForIsOverdue() {
        var cluster = new TestCluster()
                .node("b", "status: {allocatable: {cpu: 16}}")
                .node("c", "status: {allocatable: {cpu: 2}}")
                .web("a", TestCluster.cpu("3"))
                .deployment("small", "a", TestCluster.cpu("100m"))
                .pod("old", 'b', TestCluster.STOPPING, TestCluster.cpu("14"));
        var verdicts = new Verdicts();
        assertThat(all(verdicts, cluster).get(0).findings()).isEmpty();

        var later = new Planner(
                cluster.cluster(), cluster.planner().webhooks(), Selector.NOTHING, TestCluster.NOW.plusSeconds(600));

        assertThat(verdicts.at(later)
                        .of(later.cluster().of(Node.KIND).find("a").orElseThrow())
                        .findings())
                .extracting(Finding::code)
                .contains(FindingCode.NO_PLACE);
    }

    @Test
    void aVerdictEndsWhenAPendingPodOfAnotherPoolHasToPreempt() {
        String other = "metadata: {labels: {pool: other}}";
        var cluster = new TestCluster()
                .node("b", "{metadata: {labels: {pool: web}}, status: {allocatable: {cpu: 5}}}")
                .node("c", other)
                .node("d", other)
                .web("aa", TestCluster.cpu("2"), "spec: {nodeSelector: {pool: web}}")
                .deployment("anywhere", "c", TestCluster.cpu("3"))
                .pod(
                        "late",
                        'A',
                        TestCluster.PENDING,
                        TestCluster.cpu("4"),
                        "spec: {nodeSelector: {pool: other}, priority: 9}");
        var verdicts = new Verdicts();
        assertThat(all(verdicts, cluster).get(0).findings()).isEmpty();

        cluster.node("d", "{%s, spec: {unschedulable: true}}".formatted(other));

        assertThat(all(verdicts, cluster).get(0).findings())
                .extracting(Finding::code)
                .contains(FindingCode.NO_PLACE);
    }

    private static List<NodeCheck> all(Verdicts verdicts, TestCluster cluster) {
        Verdicts.Reading reading = verdicts.at(cluster.planner());
        return cluster.cluster().of(Node.KIND).all().stream().map(reading::of).toList();
    }
}
