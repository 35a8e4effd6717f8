package dev.careen.plan.simulation;

import static dev.careen.plan.TestCluster.cpu;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.plan.TestCluster;
import dev.careen.plan.check.Batch;
import dev.careen.plan.result.Plan;
import dev.careen.plan.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContestTest {
    private static final String IN_A = "spec: {nodeSelector: {pool: a}}";
    private static final String IN_M = "spec: {nodeSelector: {pool: m}}";
    private static final String WEB_BY_ZONE = "labelSelector: {matchLabels: {app: web}}, topologyKey: " + Node.ZONE;

    @Test
    void aPoolHasTheSameFindingsAndTurnsWhateverLeavesAnotherPool() {
        int withTurns = 0;
        for (int seed = 1; seed <= 30; seed++) {
            TestCluster cluster = CrowdedPool.addTo(CrowdedPool.addTo(new TestCluster(), 'a', seed), 'm', -seed);
            cluster.node("z", "{}");
            List<Plan> apart = List.of(cluster.plan("nodes: [a]"), cluster.plan("nodes: [m]"));
            Plan together = planOfBoth(cluster.pod("unrelated", 'z', TestCluster.STOPPING));

            assertThat(together.findings())
                    .as("seed %d", seed)
                    .containsExactlyInAnyOrderElementsOf(apart.stream()
                            .flatMap(plan -> plan.findings().stream())
                            .toList());
            assertThat(podsOf(together))
                    .as("seed %d", seed)
                    .containsExactlyInAnyOrderElementsOf(
                            apart.stream().flatMap(ContestTest::podsOf).toList());
            withTurns += podsOf(together).anyMatch(pod -> pod.turn() != null) ? 1 : 0;
        }
        assertThat(withTurns).isPositive();
    }

    @Test
    void manyPodsThatLeaveARoomyPoolCastNoDoubtOnATightOne() {
        String roomy = "{metadata: {labels: {pool: a}}, status: {allocatable: {pods: 2000}}}";
        TestCluster cluster = twoPools()
                .node("a", roomy)
                .node("b", roomy)
                .web("a".repeat(Batch.MOST_PODS_IN_EVERY_ORDER + 1), IN_A)
                .deployment("db", "mn", IN_M)
                .deployment(
                        "cache",
                        "m",
                        IN_M,
                        affinity(
                                "podAffinity",
                                "labelSelector: {matchLabels: {app: db}}, topologyKey: " + Node.HOSTNAME));

        Plan plan = planOfBoth(cluster);

        assertThat(plan.notChecked().toString()).contains("scores nodes");
        assertThat(plan.verdict()).isEqualTo(Verdict.SAFE);
    }

    @Test
    void aPreemptedPodCompetesInThePoolThatItGoesTo() {
        TestCluster cluster = twoPools()
                .put(PriorityClass.KIND, "{metadata: {name: high}, value: 9}")
                .web("a", IN_A, cpu("3"), "spec: {priorityClassName: high, priority: 9}")
                .deployment("anywhere", "b", cpu("3"))
                .deployment("api", "m", IN_M, cpu("3"));
        Planner planner = cluster.planner();
        List<BatchSimulation.Result> results = new ArrayList<>();

        var unused = new Simulation(planner, TestCluster.options("{}"), Map.of(), new Siblings())
                .run(List.of(both(planner)), results::add);

        assertThat(results.get(0).outcome().after().get().of(Pod.KIND).by(Pod.BY_NODE, "n"))
                .hasSize(1);
    }

    /** The idle pods change only which order is tried first. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
    void soDoesOneThatAPendingPodPreemptsInOnlySomeOrders(int idle) {
        String larger = "{metadata: {labels: {pool: %s}}, status: {allocatable: {cpu: 5}}}";
        String urgent = "spec: {priorityClassName: high, priority: 9}";
        TestCluster cluster = twoPools()
                .node("c", larger.formatted("a"))
                .node("n", larger.formatted("m"))
                .put(PriorityClass.KIND, "{metadata: {name: high}, value: 9}")
                .web("a", IN_A, cpu("2"), urgent)
                .deployment("anywhere", "c", cpu("3"))
                .deployment("api", "mm", IN_M, cpu("2"))
                .pod("late", 'A', TestCluster.PENDING, IN_A, cpu("4"), urgent);
        IntStream.range(0, idle).forEach(number -> cluster.deployment("idle" + number, "a", IN_A));

        assertThat(podsOf(planOfBoth(cluster))).anyMatch(pod -> pod.turn() != null);
    }

    static Stream<Arguments> ties() {
        return Stream.of(
                row("nothing", 2, cluster -> cluster.deployment("api", "m", IN_M)),
                row(
                        "a Service that keeps a backend",
                        2,
                        cluster -> cluster.deployment("web-api", "mn", IN_M).service("web")),
                row("nodes that both can use", 1, cluster -> cluster.deployment("api", "m")),
                row("a workload", 1, cluster -> cluster.web("am", IN_A)),
                row(
                        "a Service that loses every backend",
                        1,
                        cluster -> cluster.deployment("web-api", "m", IN_M).service("web")),
                row(
                        "a budget",
                        1,
                        cluster -> cluster.deployment("api", "m", IN_M)
                                .budget("both", "selector: {matchLabels: null}", 2, 1, 2)),
                row("a claim", 1, cluster -> {
                    String claim = "spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}";
                    return cluster.web("a", IN_A, claim).deployment("api", "m", IN_M, claim);
                }),
                row(
                        "an anti-affinity",
                        1,
                        cluster -> cluster.deployment("api", "m", IN_M, affinity("podAntiAffinity", WEB_BY_ZONE))),
                row(
                        "a soft spread",
                        1,
                        cluster -> cluster.deployment(
                                "api",
                                "m",
                                IN_M,
                                "spec: {topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, %s}]}"
                                        .formatted(WEB_BY_ZONE))),
                row(
                        "a webhook's last backend",
                        1,
                        cluster -> cluster.deployment("hook", "m", IN_M).webhook()),
                row(
                        "a tolerated cordon",
                        1,
                        cluster -> cluster.deployment("api", "m", IN_M, "spec: {tolerations: [{operator: Exists}]}")),
                row(
                        "a template that names a node",
                        1,
                        cluster -> cluster.deployment("api", "m", IN_M, "spec: {nodeName: m}")),
                row(
                        "a Pending pod that can use both",
                        1,
                        cluster -> cluster.deployment("api", "m", IN_M).pod("late", 'A', TestCluster.PENDING)));
    }

    @ParameterizedTest
    @MethodSource
    void ties(int contests, UnaryOperator<TestCluster> change) {
        Planner planner = change.apply(twoPools().web("a", IN_A)).planner();
        List<Contest> found = new ArrayList<>();

        var unused = new Simulation(planner, TestCluster.options("{}"), Map.of(), new Siblings())
                .drain(both(planner), (context, moves, pending) -> {
                    found.clear();
                    found.addAll(Contest.among(moves, pending, context));
                    return new BatchOutcome(Map.of(), Set.of(), context::cluster, BatchOutcome.Fit.CERTAIN);
                });

        assertThat(found).hasSize(contests);
    }

    private static Arguments row(String tie, int contests, UnaryOperator<TestCluster> change) {
        return argumentSet(tie, contests, change);
    }

    private static TestCluster twoPools() {
        var cluster = new TestCluster();
        Stream.of("a", "b").forEach(node -> cluster.node(node, "metadata: {labels: {pool: a}}"));
        Stream.of("m", "n").forEach(node -> cluster.node(node, "metadata: {labels: {pool: m}}"));
        return cluster;
    }

    private static String affinity(String kind, String term) {
        return "spec: {affinity: {%s: {requiredDuringSchedulingIgnoredDuringExecution: [{%s}]}}}".formatted(kind, term);
    }

    private static List<Node> both(Planner planner) {
        return TestCluster.options("nodes: [a, m]")
                .selection()
                .among(planner.cluster().of(Node.KIND));
    }

    private static Plan planOfBoth(TestCluster cluster) {
        Planner planner = cluster.planner();
        return planner.plan(TestCluster.options("nodes: [a, m]"), both(planner));
    }

    private static Stream<Plan.PodPlan> podsOf(Plan plan) {
        return plan.nodes().stream().flatMap(node -> node.pods().stream());
    }
}
