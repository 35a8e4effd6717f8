package dev.careen.plan.simulation;

import static dev.careen.plan.TestCluster.cpu;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.benchmark.cluster.ProductionCluster;
import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.rules.Replacement;
import dev.careen.drain.scheduler.Arrivals;
import dev.careen.drain.scheduler.NodeCopy;
import dev.careen.drain.scheduler.Scheduler;
import dev.careen.drain.scheduler.Vacancies;
import dev.careen.drain.scheduler.resources.NodeResourcesCache;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.storage.CsiNode;
import dev.careen.kube.model.storage.PersistentVolume;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.model.webhook.Webhooks;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.RandomCluster;
import dev.careen.plan.TestCluster;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Move;
import dev.careen.plan.result.Plan;
import dev.careen.plan.result.Verdict;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is shared between replicas, or proved by counting, gives what the full simulation gives. */
class ShortcutsTest {

    private static final int SEEDS = Integer.getInteger("shortcuts.seeds", 60);

    private static RandomCluster cluster(int seed) {
        var cluster = new RandomCluster(seed);
        IntStream.range(0, seed % 5).forEach(any -> cluster.change());
        return cluster;
    }

    private static DrainOptions roll(int seed) {
        return TestCluster.options("{nodes: [a, b, d, e], oneZoneAtATime: false, maxUnavailable: %d, surge: %s}"
                .formatted(1 + seed % 3, seed % 4 == 0));
    }

    @Test
    void aBatchThatIsSureToFitDoesSoInEveryOrderOfArrival() {
        int compared = 0;
        for (int seed = 1; seed <= SEEDS; seed++) {
            Planner planner = cluster(seed).sketch.planner();
            for (List<Node> batch : planner.batches(roll(seed))) {
                compared += isSureAndRight(planner, roll(seed), batch, "seed " + seed) ? 1 : 0;
            }
        }
        assertThat(compared).isGreaterThan(SEEDS);
    }

    @Test
    void thatAlsoHoldsForBatchesAcrossThePoolsOfAProductionCluster(@TempDir Path folder) {
        Snapshot cluster = ProductionCluster.read(150, folder);
        var planner = new Planner(cluster, Webhooks.NONE, Selector.NOTHING, Instant.parse("2026-03-02T00:00:00Z"));
        var dice = new Random(1);
        int compared = 0;
        for (int round = 0; round < SEEDS / 10; round++) {
            List<Node> nodes = new ArrayList<>(cluster.of(Node.KIND).all());
            Collections.shuffle(nodes, dice);
            List<Node> batch = nodes.subList(0, 2);
            compared += isSureAndRight(planner, roll(1), batch, "round " + round) ? 1 : 0;
        }
        assertThat(compared).isGreaterThan(SEEDS / 30);
    }

    /** False where nothing is proved. A proof that the trials contradict fails. */
    private static boolean isSureAndRight(Planner planner, DrainOptions options, List<Node> batch, String which) {
        var quick = new Simulation(planner, options, Map.of(), new Siblings());
        var vacancies = new Vacancies(planner.cluster(), any -> false, List.of(), planner.nodeResources());
        if (quick.drain(batch, vacancies).outcome().fit() == BatchOutcome.Fit.TIGHT) {
            return false;
        }
        assertThat(gist(quick.findings())).as(which).isEqualTo(gist(inManyOrders(planner, options, batch)));
        return true;
    }

    @ParameterizedTest
    @CsvSource({"2, BLOCKED", "3, SAFE"})
    void volumesThatArriveTogetherShareAnAttachLimit(int limit, Verdict verdict) {
        var cluster = new TestCluster()
                .put(
                        CsiNode.KIND,
                        "{metadata: {name: b}, spec: {drivers: [{name: disk, allocatable: {count: %d}}]}}"
                                .formatted(limit));
        for (String app : List.of("x", "y", "z")) {
            cluster.put(PersistentVolume.KIND, "{metadata: {name: %s}, spec: {csi: {driver: disk}}}".formatted(app))
                    .add(
                            PersistentVolumeClaim.KIND,
                            app,
                            "spec: {volumeName: %s, accessModes: [ReadWriteOnce]}".formatted(app))
                    .deployment(
                            app,
                            "a",
                            "spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: %s}}]}".formatted(app));
        }

        assertThat(cluster.plan("{}").verdict()).isEqualTo(verdict);
    }

    @Test
    void aSpreadWithOnlyMatchLabelKeysCountsItsOwnPods() {
        String zone = "metadata: {labels: {topology.kubernetes.io/zone: %s}}";
        var cluster = new TestCluster()
                .node("a", zone.formatted("one"))
                .node("b", zone.formatted("one"))
                .node("c", zone.formatted("two"))
                .deployment(
                        "web",
                        "aaaa",
                        "spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, labelSelector: {}, matchLabelKeys: [app]}]}");
        Planner planner = cluster.planner();
        DrainOptions options = TestCluster.options("nodes: [a]");
        List<String> places = new ArrayList<>();

        var unused = new Simulation(planner, options, Map.of(), new Siblings())
                .run(
                        planner.batches(options),
                        result -> result.batch()
                                .moves()
                                .forEach(move -> places.add(move.scheduled().node())));

        assertThat(places).containsExactlyInAnyOrder("b", "b", "c", "c");
    }

    @Test
    void aPodThatCanUseTwoPoolsCompetesInBoth() {
        String inSmallPool = "spec: {nodeSelector: {pool: small}}";
        var cluster = new TestCluster()
                .node("a", "metadata: {labels: {pool: small}}")
                .node("b", "metadata: {labels: {pool: small}}")
                .node("c", "{}")
                .deployment("picky", "a", cpu("3"), inSmallPool)
                .deployment("easy", "a", cpu("3"));

        assertThat(cluster.plan("{}").notChecked().toString()).contains("scores nodes");
    }

    @Test
    void nodesThatNoPodCanUseChangeNoVerdictAndNoTurn() {
        Node idle = new TestCluster()
                .node("a", "spec: {taints: [{key: idle, effect: NoSchedule}]}")
                .cluster()
                .of(Node.KIND)
                .find("a")
                .orElseThrow();
        List<Node> many = IntStream.range(0, 3000)
                .mapToObj(number -> NodeCopy.of(idle, "0-idle-" + number))
                .toList();
        int tight = 0;
        for (int seed = 1; seed <= SEEDS; seed++) {
            Planner small = cluster(seed).sketch.planner();
            // A pod that tolerates every taint could use them, and a spread over nodes counts them.
            if (small.cluster().of(Pod.KIND).all().stream()
                    .map(pod -> pod.spec().placement())
                    .anyMatch(rules -> !rules.tolerations().isEmpty()
                            || rules.spread().stream()
                                    .anyMatch(each -> each.topologyKey().equals(Node.HOSTNAME)))) {
                continue;
            }
            Snapshot grown = small.cluster().with(small.cluster().of(Node.KIND).withAll(many));
            Plan expected = small.plan(roll(seed));
            Plan actual = new Planner(grown, small.webhooks(), Selector.NOTHING, small.now())
                    .with(small.admission())
                    .plan(roll(seed));

            assertThat(gist(actual.findings())).as("seed %d", seed).isEqualTo(gist(expected.findings()));
            assertThat(actual.nodes()).as("seed %d", seed).isEqualTo(expected.nodes());
            tight += expected.notChecked().toString().contains("scores nodes") ? 1 : 0;
        }
        assertThat(tight).isGreaterThan(SEEDS / 20);
    }

    @Test
    void aBatchTooLargeToTryInEveryOrderIsSafeOnlyByProof() {
        String roomy = "status: {allocatable: {pods: 2000}}";
        String beside =
                "spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: web}}, topologyKey: kubernetes.io/hostname}]}}}";
        var cluster = new TestCluster()
                .node("a", roomy)
                .node("b", roomy)
                .web("a".repeat(Batch.MOST_PODS_IN_EVERY_ORDER + 1) + "b");
        assertThat(cluster.plan("{}").verdict()).isEqualTo(Verdict.SAFE);

        assertThat(cluster.deployment("cache", "a", beside).plan("{}").findings())
                .singleElement()
                .matches(finding -> finding.code() == FindingCode.UNMODELLED
                        && finding.message().contains("few orders can be tried"));
    }

    @Test
    void sharingBetweenReplicasChangesNoFinding() {
        int withFindings = 0;
        for (int seed = 1; seed <= SEEDS; seed++) {
            Planner planner = cluster(seed).sketch.planner();
            DrainOptions options = roll(seed);
            List<Finding> unshared = new Simulation(planner, options, Map.of(), new Siblings(0))
                    .run(planner.batches(options), any -> {});

            assertThat(planner.plan(options).findings()).as("seed %d", seed).isEqualTo(unshared);
            withFindings += unshared.isEmpty() ? 0 : 1;
        }
        assertThat(withFindings).isBetween(SEEDS / 10, SEEDS - SEEDS / 20);
    }

    @Test
    void eachPodFitsWhereItIsPlaced() {
        var placed = new AtomicInteger();
        for (int seed = 1; seed <= SEEDS; seed++) {
            Planner planner = cluster(seed).sketch.planner();
            DrainOptions options = roll(seed);
            String which = "seed " + seed;
            var unused = new Simulation(planner, options, Map.of(), new Siblings())
                    .run(planner.batches(options), result -> {
                        Snapshot after = result.outcome().after().get();
                        for (Move move : result.outcome().fit() == BatchOutcome.Fit.ONLY_MOVED
                                ? result.batch().moves()
                                : List.<Move>of()) {
                            placed.incrementAndGet();
                            Pod landed = after.of(Pod.KIND).find(move.key()).orElseThrow();
                            Node node = after.of(Node.KIND).find(landed.node()).orElseThrow();
                            assertThat(result.batch().nodes()).as(which).doesNotContain(node);
                            assertThat(Scheduler.fits(landed, node, after.without(Pod.KIND, move.key())))
                                    .as(which)
                                    .isTrue();
                        }
                    });
        }
        assertThat(placed).hasValueGreaterThan(SEEDS);
    }

    @Test
    void aPodThatFitsAnywhereMayTakeTheZoneThatASpreadNeeds() {
        var cluster = new TestCluster()
                .spreadOverASmallZone("spec: {priorityClassName: system-cluster-critical, priority: 2000000000}")
                .deployment("plain", "a", cpu("2500m"));

        assertThat(cluster.plan("{}").findings()).extracting(Finding::code).contains(FindingCode.PREEMPTS);
    }

    @Test
    void theRoomThatAPendingPodTakesIsGoneForTheNextBatch() {
        var cluster = new TestCluster()
                .node("a", "spec: {unschedulable: true}")
                .node("b", "spec: {unschedulable: true}")
                .node("c", "{}")
                .node("d", "status: {allocatable: {cpu: 3}}")
                .deployment("first", "a", cpu("3"))
                .deployment("second", "b", cpu("3"))
                .pod("late", 'A', cpu("3"), TestCluster.PENDING);

        assertThat(cluster.plan("nodes: [a, b]").blockers())
                .extracting(finding -> finding.code() + " " + finding.subject().name())
                .containsExactly("NO_PLACE second");
    }

    private static List<Finding> inManyOrders(Planner planner, DrainOptions options, List<Node> batch) {
        var scheduler = new Scheduler(
                planner.cluster(), batch::contains, any -> false, Selector.NOTHING, new NodeResourcesCache());
        var simulation = new Simulation(planner, options, Map.of(), new Siblings(0));
        BatchSimulation.Result result = simulation.drain(batch, (context, moves, pending) -> {
            List<Replacement> arriving = Stream.concat(
                            moves.stream().flatMap(move -> move.arrival().stream()),
                            pending.stream().map(Replacement::pending))
                    .toList();
            var arrivals = new Arrivals(arriving, planner.cluster().of(Node.KIND));
            var drain = new SimulatedDrain(context, options, moves);
            return arriving.isEmpty()
                    ? new Trial(drain, scheduler, pending, arrivals, List.of(), null).run()
                    : new TightFit(new ArrivalOrders(drain, scheduler, pending, arrivals, any -> false)).outcome();
        });
        assertThat(result.outcome().turns()).isEmpty();
        return simulation.findings();
    }

    /** Which of several like pods is left over is chance. */
    private static List<String> gist(List<Finding> findings) {
        return findings.stream()
                .map(each -> each.severity() + " " + each.code() + " " + each.subject())
                .sorted()
                .toList();
    }
}
