package dev.careen.benchmark;

import static dev.careen.benchmark.Figures.median;
import static dev.careen.benchmark.Figures.report;
import static dev.careen.benchmark.Figures.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.careen.sandbox.ForkedCareen;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Result;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Plans and cordons on large clusters, each in a fixed heap. */
@NeedsControlPlane
class ScaleBenchmark {
    private static final String ZONE = "topology.kubernetes.io/zone=zone-0";

    @Test
    void fiveHundredNodes() {
        measure(500, "256m", (sandbox, careen) -> {
            double dryRun = seconds(
                    () -> sandbox.kubectl("drain", "node-0", "--dry-run=server").ok());
            double ours = seconds(() -> assertThat(
                            careen.post("cordon", Map.of("labelSelector", ZONE)).items())
                    .hasSize(167)
                    .noneMatch(node -> node.has("error")));
            careen.post("uncordon", Map.of("labelSelector", ZONE)).ok();
            double theirs = seconds(() -> sandbox.kubectl("cordon", "-l", ZONE).ok());
            report("kubectl's dry run of one node %.1f s. Cordon 167 nodes: Careen %.2f s, kubectl %.1f s (%.0f times)"
                    .formatted(dryRun, ours, theirs, theirs / ours));
        });
    }

    @Test
    void fiveThousandNodes() {
        measure(5000, "768m", (sandbox, careen) -> {
            var roll = Map.of("name", "roll", "labelSelector", ZONE, "maxUnavailable", 10);
            double accepted = seconds(() -> careen.post("maintenances", roll).ok());
            double begun = seconds(() -> awaitMetric(careen, "careen_evictions_total\\{outcome=\"evicted\"} [1-9]"));
            report("A maintenance of 1,667 nodes: planned and accepted in %.0f s, the first eviction %.0f s later"
                    .formatted(accepted, begun));
        });
    }

    private static void measure(int nodes, String heap, BiConsumer<Sandbox, RunningCareen> more) {
        try (Sandbox sandbox = Sandbox.options().apiServerOnly().start()) {
            LargeCluster.build(sandbox, nodes);
            long began = System.nanoTime();
            try (ForkedCareen careen = RunningCareen.on(sandbox)
                    .jvmOptions("-Xmx" + heap, "-XX:+ExitOnOutOfMemoryError")
                    .fork()) {
                double ready = (System.nanoTime() - began) / 1e9;
                // The leader begins by planning every node, for its gauge.
                double gauge = seconds(() -> awaitMetric(careen, "careen_nodes_blocked 0"));
                List<Double> plans = IntStream.range(0, 41)
                        .mapToObj(n -> seconds(() -> assertThat(
                                        careen.get("nodes/node-" + n + "/plan").text())
                                .startsWith("{\"verdict\":\"SAFE\"")))
                        .toList();
                double page = seconds(
                        () -> assertThat(careen.get("drainability").items()).hasSize(500));
                report(
                        "%d nodes in a %s heap: ready in %.0f s, gauge in %.0f s, %d MiB live, a plan %.1f ms, drainability of 500 nodes %.2f s"
                                .formatted(
                                        nodes, heap, ready, gauge, liveMebibytes(careen), 1000 * median(plans), page));
                more.accept(sandbox, careen);
            }
        }
    }

    private static void awaitMetric(RunningCareen careen, String pattern) {
        await().pollInterval(Duration.ofSeconds(1))
                .atMost(Duration.ofMinutes(10))
                .until(() -> careen.metrics(), Pattern.compile(pattern).asPredicate());
    }

    private static long liveMebibytes(ForkedCareen careen) {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        String histogram = Result.of(List.of(jcmd, Long.toString(careen.pid()), "GC.class_histogram"), Map.of(), "")
                .ok()
                .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) >> 20;
    }
}
