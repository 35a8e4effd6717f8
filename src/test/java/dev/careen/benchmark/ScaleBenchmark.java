package dev.careen.benchmark;

import static dev.careen.benchmark.Figures.median;
import static dev.careen.benchmark.Figures.medianSeconds;
import static dev.careen.benchmark.Figures.report;
import static dev.careen.benchmark.Figures.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.careen.sandbox.ForkedCareen;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Result;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import dev.careen.sandbox.Support;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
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
            LargeCluster.build(sandbox, nodes);
            await().atMost(Duration.ofMinutes(5)).until(() -> downloadPods().exitCode() == 0);
            floor = medianSeconds(3, () -> downloadPods().ok());
            double ready = seconds(() -> careen = launch(heap));
            try {
                report("%d nodes in a %s heap: floor %.1f s, empty start %.1f s".formatted(nodes, heap, floor, empty));
                reportAgainstFloor("loading, beyond an empty start", ready - empty);
                reportAgainstFloor("every verdict", seconds(() -> awaitMetric("careen_nodes_blocked 0")));
                report("  live heap %d MiB".formatted(liveMebibytes()));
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

    /** The compiler is the image's, and the collector is the one that Java picks in the chart's pod. */
    private ForkedCareen launch(String heap) {
        return RunningCareen.on(sandbox)
                .jvmOptions("-Xmx" + heap, "-XX:+ExitOnOutOfMemoryError", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .fork();
    }

    private double emptyStart(String heap) {
        double took = seconds(() -> careen = launch(heap));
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

    private static Map<String, Object> roll() {
        return Map.of("name", "roll", "labelSelector", ZONE, "maxUnavailable", 10);
    }

    private void acceptAThird() {
        reportAgainstFloor(
                "accepting a third of the nodes",
                medianSeconds(
                        3, () -> careen.post("maintenances?dryRun=true", roll()).ok()));
    }

    private void planBeforeAndAfterAChange() {
        report("  a plan %.1f ms".formatted(1000 * planSeconds("SAFE")));
        List<Double> pages = new ArrayList<>();
        drainability();
        for (int n = 0; n < 5; n++) {
            sandbox.kube().patch("/api/v1/namespaces/team-0/pods/app-0-" + n, "metadata: {labels: {changed: 'yes'}}");
            pages.add(seconds(this::drainability));
        }
        report("  drainability of 500 nodes after one pod changed %.0f ms".formatted(1000 * median(pages)));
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
        double dryRun = seconds(
                () -> sandbox.kubectl("drain", "node-0", "--dry-run=server").ok());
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

    /** Each node's pods ask for 15 cores. */
    private void planWithNoRoom() {
        double roomy = planSeconds("SAFE");
        giveEachNode(15, "BLOCKED");
        double full = planSeconds("BLOCKED");
        report("  a plan where nothing fits %.1f ms, %.1f times the roomy %.1f ms"
                .formatted(1000 * full, full / roomy, 1000 * roomy));
        giveEachNode(32, "SAFE");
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
            careen.post("maintenances", roll()).ok();
            awaitMetric("careen_evictions_total\\{outcome=\"evicted\"} [1-9]");
        });
        report("  from asking for a third of the nodes to the first eviction %.1f s".formatted(begun));
    }

    private void reportAgainstFloor(String work, double seconds) {
        report("  %s %.2f s, %.2f times the floor".formatted(work, seconds, seconds / floor));
    }

    private void awaitMetric(String pattern) {
        await().pollInterval(Duration.ofMillis(100))
                .atMost(Duration.ofMinutes(10))
                .until(() -> careen.metrics(), Pattern.compile(pattern).asPredicate());
    }

    private long liveMebibytes() {
        String jcmd = Support.jdkProgram("jcmd");
        String histogram = Result.of(List.of(jcmd, Long.toString(careen.pid()), "GC.class_histogram"), Map.of(), "")
                .ok()
                .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) >> 20;
    }
}
