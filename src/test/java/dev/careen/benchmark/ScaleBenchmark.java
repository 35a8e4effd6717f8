package dev.careen.benchmark;

import static dev.careen.benchmark.Figures.median;
import static dev.careen.benchmark.Figures.medianSeconds;
import static dev.careen.benchmark.Figures.report;
import static dev.careen.benchmark.Figures.seconds;
import static dev.careen.benchmark.ServiceProcess.awaitMetric;
import static dev.careen.benchmark.ServiceProcess.launch;
import static dev.careen.benchmark.ServiceProcess.liveMebibytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.careen.benchmark.cluster.StoredCluster;
import dev.careen.sandbox.ForkedCareen;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Pods;
import dev.careen.sandbox.Result;
import dev.careen.sandbox.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole-cluster work on large clusters, each in a fixed heap, against a bare client that downloads the pods. */
@NeedsControlPlane
class ScaleBenchmark {
    private static final String ZONE = "topology.kubernetes.io/zone=zone-0";

    private Sandbox sandbox;
    private ForkedCareen careen;
    private int nodes;
    private double floor;

    @ParameterizedTest
    @CsvSource({"500, 256m", "5000, 768m"})
    void largeCluster(int size, String heap) {
        nodes = size;
        try (Sandbox started = Sandbox.options().apiServerOnly().start()) {
            sandbox = started;
            double empty =
                    median(Stream.generate(() -> emptyStart(heap)).limit(3).toList());
            StoredCluster.build(sandbox, nodes);
            await().atMost(Duration.ofMinutes(5)).until(() -> downloadPods().exitCode() == 0);
            floor = medianSeconds(3, () -> downloadPods().ok());
            double ready = seconds(() -> careen = launch(sandbox, heap));
            try {
                report("%d nodes in a %s heap: floor %.1f s, empty start %.1f s".formatted(nodes, heap, floor, empty));
                reportAgainstFloor("loading, beyond an empty start", ready - empty);
                reportAgainstFloor("every verdict", seconds(() -> awaitMetric(careen, "careen_nodes_blocked \\d")));
                report("  live heap %d MiB".formatted(liveMebibytes(careen)));
                acceptAThird();
                planBeforeAndAfterAChange();
                if (nodes == 500) {
                    compareWithKubectl();
                }
                planWithNoRoom();
                beginAThird();
            } finally {
                careen.close();
            }
        }
    }

    private double emptyStart(String heap) {
        double took = seconds(() -> careen = launch(sandbox, heap));
        careen.close();
        return took;
    }

    /** From the API server's cache, as Careen's first read is. It fails until that cache is filled. */
    private Result downloadPods() {
        return sandbox.shell("curl -fsS --http1.1 --cacert '%s' -H 'Authorization: Bearer %s' -o /dev/null '%s'"
                .formatted(
                        sandbox.directory().resolve("ca.crt"),
                        Sandbox.ADMIN,
                        sandbox.server().resolve("/api/v1/pods?resourceVersion=0")));
    }

    private static Map<String, Object> roll(int together) {
        return Map.of("name", "roll", "labelSelector", ZONE, "maxUnavailable", together);
    }

    /** Ten nodes are too many for the small pools of a small cluster, which takes long to find out. */
    private void acceptAThird() {
        reportAgainstFloor(
                "accepting a third of the nodes, one at a time",
                medianSeconds(
                        3,
                        () -> careen.post("maintenances?dryRun=true", roll(1)).ok()));
        reportAgainstFloor(
                "judging the same, ten at a time",
                seconds(() -> assertThat(careen.post("maintenances?dryRun=true", roll(10))
                                .status())
                        .isIn(202, 409)));
    }

    private void planBeforeAndAfterAChange() {
        report("  a plan %.1f ms".formatted(1000 * planSeconds("SAFE")));
        drainability();
        drainabilityAfter(
                "a pod's label has changed",
                n -> sandbox.kube()
                        .patch(
                                Pods.path(sandbox.kube()
                                        .list("/api/v1/pods?labelSelector=app%3Dweb-" + n)
                                        .get(0)),
                                "metadata: {labels: {changed: 'yes'}}"));
        drainabilityAfter(
                "a node's cordon has changed",
                n -> sandbox.kube().patch("/api/v1/nodes/node-1", "spec: {unschedulable: %s}".formatted(n % 2 == 0)));
    }

    private void drainabilityAfter(String what, IntConsumer change) {
        List<Double> pages = new ArrayList<>();
        for (int n = 0; n < 6; n++) {
            change.accept(n);
            pages.add(seconds(this::drainability));
        }
        report("  drainability of 500 nodes after %s %.0f ms".formatted(what, 1000 * median(pages)));
    }

    private void drainability() {
        assertThat(careen.get("drainability").items()).hasSize(500);
    }

    /** The second round is timed, in which the answers to the dry runs are there. */
    private double planSeconds(String verdict) {
        planEach(verdict);
        return median(planEach(verdict));
    }

    private List<Double> planEach(String verdict) {
        return IntStream.range(0, 41)
                .mapToObj(n -> seconds(() -> assertThat(plan(n)).startsWith("{\"verdict\":\"" + verdict)))
                .toList();
    }

    private String plan(int node) {
        return careen.get("nodes/node-" + node + "/plan").text();
    }

    private void compareWithKubectl() {
        double dryRun = seconds(() -> sandbox.kubectl("drain", "node-0", "--ignore-daemonsets", "--dry-run=server")
                .ok());
        double ours = seconds(() -> assertThat(
                        careen.post("cordon", Map.of("labelSelector", ZONE)).items())
                .hasSize(167)
                .noneMatch(node -> node.has("error")));
        careen.post("uncordon", Map.of("labelSelector", ZONE)).ok();
        double theirs = seconds(() -> sandbox.kubectl("cordon", "-l", ZONE).ok());
        careen.post("uncordon", Map.of("labelSelector", ZONE)).ok();
        report("  kubectl's dry run of one node %.1f s. Cordon 167 nodes: Careen %.2f s, kubectl %.1f s"
                .formatted(dryRun, ours, theirs));
    }

    /** Each node's pods ask for more than 12 of its 16 cores. */
    private void planWithNoRoom() {
        double roomy = planSeconds("SAFE");
        giveEachNode(12, "BLOCKED");
        double full = planSeconds("BLOCKED");
        report("  a plan where nothing fits %.1f ms, %.1f times the roomy %.1f ms"
                .formatted(1000 * full, full / roomy, 1000 * roomy));
        giveEachNode(16, "SAFE");
    }

    private void giveEachNode(int cores, String verdict) {
        IntStream.range(0, nodes)
                .parallel()
                .forEach(n -> sandbox.kube()
                        .patch("/api/v1/nodes/node-" + n + "/status", "status: {allocatable: {cpu: " + cores + "}}"));
        await().atMost(Duration.ofMinutes(2)).until(() -> plan(0).startsWith("{\"verdict\":\"" + verdict));
    }

    private void beginAThird() {
        double begun = seconds(() -> {
            careen.post("maintenances", roll(1)).ok();
            awaitMetric(careen, "careen_evictions_total\\{outcome=\"evicted\"} [1-9]");
        });
        report("  from asking for a third of the nodes to the first eviction %.1f s".formatted(begun));
    }

    private void reportAgainstFloor(String work, double seconds) {
        report("  %s %.2f s, %.2f times the floor".formatted(work, seconds, seconds / floor));
    }
}
