package dev.careen.benchmark;

import static dev.careen.benchmark.Figures.median;
import static dev.careen.benchmark.Figures.report;
import static dev.careen.benchmark.ServiceProcess.awaitMetric;
import static dev.careen.benchmark.ServiceProcess.cpuSeconds;
import static dev.careen.benchmark.ServiceProcess.launch;
import static dev.careen.benchmark.ServiceProcess.liveMebibytes;
import static dev.careen.benchmark.ServiceProcess.metric;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.careen.benchmark.cluster.ProductionCluster;
import dev.careen.benchmark.cluster.StoredCluster;
import dev.careen.sandbox.ForkedCareen;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.Kube;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Pods;
import dev.careen.sandbox.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The service on 2,000 nodes whose pods change 50 times a second. */
@NeedsControlPlane
class SteadyBenchmark {
    private static final int NODES = 2000;
    private static final int CHANGES_A_SECOND = 50;
    private static final int CHANGES_TO_REPLACE_A_POD = 5;

    @Test
    void podsAreReplacedWithoutAPause() {
        try (Sandbox sandbox = Sandbox.options().apiServerOnly().start()) {
            StoredCluster.build(sandbox, NODES);
            List<String> pods = new ArrayList<>();
            ProductionCluster.generate(NODES, object -> {
                if (object.at("/metadata/ownerReferences/0/kind").asString("").equals("ReplicaSet")) {
                    pods.add(Pods.path(object));
                }
            });
            measure(sandbox, pods, "5m", Duration.ofMinutes(6));
            measure(sandbox, pods, "10s", Duration.ofMinutes(2));
        }
    }

    private static void measure(Sandbox sandbox, List<String> pods, String gaugeInterval, Duration length) {
        ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
        try (ForkedCareen careen = launch(sandbox, "512m", "--careen.plan.gauge-interval=" + gaugeInterval)) {
            awaitMetric(careen, "careen_nodes_blocked \\d");
            long heapBefore = liveMebibytes(careen);
            double cpuBefore = cpuSeconds(careen);
            var dice = new Random(1);
            var changes = new AtomicInteger();
            Future<?> load = clock.scheduleAtFixedRate(
                    () -> {
                        replace(sandbox.kube(), pods.get(dice.nextInt(pods.size())));
                        changes.addAndGet(CHANGES_TO_REPLACE_A_POD);
                    },
                    0,
                    1000 * CHANGES_TO_REPLACE_A_POD / CHANGES_A_SECOND,
                    TimeUnit.MILLISECONDS);
            List<Double> ages = new ArrayList<>();
            double took = Figures.seconds(() -> await().pollInterval(Duration.ofSeconds(1))
                    .atMost(length.multipliedBy(2))
                    .until(() -> {
                        ages.add(metric(careen, "careen_nodes_blocked_age_seconds"));
                        return load.isDone() || changes.get() >= length.toSeconds() * CHANGES_A_SECOND;
                    }));
            assertThat(load).isNotDone();
            load.cancel(false);
            double cores = (cpuSeconds(careen) - cpuBefore) / took;
            report(
                    ("%d nodes, %.1f pod changes a second for %.0f s, gauge every %s: %.2f of a core, live heap %d MiB before and %d after,"
                                    + " age of the gauge %.1f s at least, %.1f s as the median, %.1f s at most")
                            .formatted(
                                    NODES,
                                    changes.get() / took,
                                    took,
                                    gaugeInterval,
                                    cores,
                                    heapBefore,
                                    liveMebibytes(careen),
                                    Collections.min(ages),
                                    median(ages),
                                    Collections.max(ages)));
        } finally {
            clock.shutdown();
        }
    }

    /** No controller runs, so this makes their writes. The new pod keeps the name, so that its EndpointSlice stays right. */
    private static void replace(Kube kube, String path) {
        JsonNode old = kube.get(path);
        kube.delete(path + "?gracePeriodSeconds=30");
        kube.delete(path + "?gracePeriodSeconds=0");
        kube.post(
                path.substring(0, path.lastIndexOf('/')),
                Json.merge(
                        Json.object(old),
                        "{metadata: {uid: null, resourceVersion: null, managedFields: null}, spec: {nodeName: null}}"));
        kube.post(
                path + "/binding",
                "{metadata: {name: %s}, target: {name: %s}}".formatted(Json.name(old), old.at("/spec/nodeName")));
        kube.patch(path + "/status", Map.of("status", old.path("status")));
    }
}
