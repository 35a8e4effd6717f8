package dev.careen.benchmark;

import static dev.careen.benchmark.Figures.median;
import static dev.careen.benchmark.Figures.report;
import static dev.careen.benchmark.Figures.seconds;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.careen.benchmark.cluster.StoredCluster;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.GuardWebhook;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.Kube;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Outages;
import dev.careen.sandbox.Pods;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import tools.jackson.databind.JsonNode;

/** What a lossless drain costs, by a maintenance and by the guard. */
@NeedsControlPlane
class HandOverBenchmark {
    private static final int WORKLOADS = 30;
    private static final int SLOWEST_START = 5;
    private static final double FLOOR = SLOWEST_START + DrainOptions.CONNECTION_DRAIN.toSeconds();
    private static final int KUBECTL_RETRY = 5;

    @Test
    void thirtyWorkloads() {
        try (Sandbox sandbox = Sandbox.options().start();
                GuardWebhook guard = GuardWebhook.register(sandbox);
                RunningCareen careen =
                        RunningCareen.on(sandbox).with(guard.settings()).fork()) {
            guard.awaitCertificate();
            List<Double> own = rounds(
                    sandbox,
                    node -> assertThat(careen.post("maintenances?wait=2m", Map.of("nodes", List.of(node)))
                                    .ok()
                                    .path("phase")
                                    .asString())
                            .isEqualTo("Drained"));
            report("A maintenance of 30 workloads: %.1f s, %.2f times the floor of %.0f s. Rounds: %s"
                    .formatted(median(own), median(own) / FLOOR, FLOOR, own));
            List<Double> guarded =
                    rounds(sandbox, node -> sandbox.kubectl("drain", node).ok());
            report("A guarded kubectl drain of them: %.1f s, against %.0f s for the floor and two retries. Rounds: %s"
                    .formatted(median(guarded), FLOOR + 2 * KUBECTL_RETRY, guarded));
        }
    }

    /** Each workload is one replica behind a Service, and starts in 1 to 5 s. */
    private static List<Double> rounds(Sandbox sandbox, Consumer<String> drain) {
        List<Double> times = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            Fixture shop = sandbox.fixture("thirty");
            shop.nodes("a", "b");
            List<Outages> outages = IntStream.range(0, WORKLOADS)
                    .parallel()
                    .mapToObj(n -> {
                        shop.deployment("app" + n)
                                .on("a")
                                .readyAfter(1 + n % SLOWEST_START)
                                .create();
                        shop.service("app" + n);
                        return shop.outages("app" + n);
                    })
                    .toList();
            times.add(Math.round(10 * seconds(() -> drain.accept(shop.nodeName("a")))) / 10.0);
            assertThat(outages).allMatch(each -> each.count() == 0);
        }
        return times;
    }

    @Test
    void answersOnFiveHundredNodes() throws Exception {
        try (Sandbox sandbox = Sandbox.options().apiServerOnly().start()) {
            StoredCluster.build(sandbox, 500);
            IntStream.range(0, WORKLOADS).forEach(n -> lonePod(sandbox.kube(), "lone-" + n));
            sandbox.kube().patch("/api/v1/nodes/node-0", "spec: {unschedulable: true}");
            GuardWebhook guard = GuardWebhook.register(sandbox);
            try (RunningCareen careen =
                    RunningCareen.on(sandbox).with(guard.settings()).fork()) {
                guard.awaitCertificate();
                await().atMost(Duration.ofMinutes(2))
                        .until(() -> !careen.metrics().contains("careen_nodes_blocked NaN"));
                List<JsonNode> pods = sandbox.kube().list("/api/v1/pods?fieldSelector=spec.nodeName%3Dnode-0");
                HttpClient client = HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .sslContext(trusting(sandbox))
                        .build();
                timeAnswers("from cold, while the hand-overs begin", client, guard.port(), pods);
                timeAnswers("after that", client, guard.port(), pods);
            }
        }
    }

    private static void timeAnswers(String when, HttpClient client, int port, List<JsonNode> pods) throws Exception {
        List<Double> millis = new ArrayList<>();
        int held = 0;
        for (int i = 0; i < 6000; i++) {
            JsonNode pod = pods.get(i % pods.size());
            HttpRequest request = HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + "/evictions"))
                    .POST(HttpRequest.BodyPublishers.ofString(Json.of(Map.of(
                                    "request",
                                    Map.of(
                                            "uid",
                                            "u" + i,
                                            "name",
                                            Json.name(pod),
                                            "namespace",
                                            pod.at("/metadata/namespace").asString())))
                            .toString()))
                    .build();
            long began = System.nanoTime();
            held += client.send(request, HttpResponse.BodyHandlers.ofString())
                            .body()
                            .contains("TooManyRequests")
                    ? 1
                    : 0;
            millis.add((System.nanoTime() - began) / 1e6);
        }
        assertThat(held).isGreaterThan(3000);
        List<Double> sorted = millis.stream().sorted().toList();
        report(
                "The guard's answer on 500 nodes, 6,000 times %s, %d of them refusals: median %.1f ms, 99th percentile %.1f ms"
                        .formatted(when, held, median(millis), sorted.get(5940)));
    }

    private static SSLContext trusting(Sandbox sandbox) {
        String pem = new String(
                Base64.getDecoder()
                        .decode(sandbox.kube()
                                .get(GuardWebhook.PATH)
                                .at("/webhooks/0/clientConfig/caBundle")
                                .asString()),
                UTF_8);
        return SslBundle.of(new PemSslStoreBundle(null, PemSslStoreDetails.forCertificate(pem)))
                .createSslContext();
    }

    /** No controller runs, so this writes what they would. */
    private static void lonePod(Kube kube, String app) {
        String template =
                "{metadata: {labels: {app: %s, pod-template-hash: v1}}, spec: {containers: [{name: main, image: none}]}}"
                        .formatted(app);
        String workload =
                "{metadata: {name: %%s, ownerReferences: [%%s]}, spec: {selector: {matchLabels: {app: %s}}, template: %s}}"
                        .formatted(app, template);
        String owner = "{apiVersion: apps/v1, kind: %s, name: %s, uid: '%s', controller: true}";
        String apps = "/apis/apps/v1/namespaces/team-0/";
        JsonNode deployment = kube.post(apps + "deployments", workload.formatted(app, ""));
        kube.patch(apps + "deployments/" + app + "/status", "status: {observedGeneration: 1}");
        JsonNode set = kube.post(
                apps + "replicasets",
                workload.formatted(app + "-v1", owner.formatted("Deployment", app, Pods.uid(deployment))));
        JsonNode pod = kube.post(
                "/api/v1/namespaces/team-0/pods",
                Json.merge(
                        Json.object(template),
                        "{metadata: {name: %s, ownerReferences: [%s]}, spec: {nodeName: node-0}}"
                                .formatted(app, owner.formatted("ReplicaSet", app + "-v1", Pods.uid(set)))));
        kube.patch(Pods.path(pod) + "/status", "status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}");
        kube.post(
                "/api/v1/namespaces/team-0/services",
                "{metadata: {name: %1$s}, spec: {selector: {app: %1$s}, ports: [{port: 80}]}}".formatted(app));
    }
}
