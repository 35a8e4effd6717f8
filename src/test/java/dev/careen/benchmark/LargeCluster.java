package dev.careen.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.client.ClusterSettings;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.Kube;
import dev.careen.sandbox.Sandbox;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Thirty running pods for each node, in ReplicaSets of thirty with a budget each; every other set keeps its pods apart.
 * The pods are copies of real ones, written straight to etcd, since the API server would take many minutes over them.
 */
final class LargeCluster {
    private static final int PODS_PER_SET = 30;
    private static final int NAMESPACES = 50;

    private final Sandbox sandbox;
    private final Kube kube;
    private final int nodes;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private LargeCluster(Sandbox sandbox, int nodes) {
        this.sandbox = sandbox;
        this.kube = sandbox.kube();
        this.nodes = nodes;
    }

    static void build(Sandbox sandbox, int nodes) {
        var cluster = new LargeCluster(sandbox, nodes);
        var parallel = new ParallelCalls(new ClusterSettings("", "", Duration.ofMinutes(1), 8, Duration.ofMinutes(1)));
        IntStream.range(0, NAMESPACES).forEach(n -> sandbox.createNamespace("team-" + n));
        List<ObjectNode> models = parallel.map(IntStream.range(0, nodes).boxed().toList(), cluster::nodeAndSet);
        sandbox.stopApiServer();
        parallel.forEach(IntStream.range(0, nodes).boxed().toList(), n -> cluster.store(n, models.get(n)));
        sandbox.startApiServer();
    }

    /** Returns the set's pod as the API server would store it. */
    private ObjectNode nodeAndSet(int n) {
        sandbox.createNode("""
                metadata: {name: node-%1$d, labels: {kubernetes.io/hostname: node-%1$d, topology.kubernetes.io/zone: zone-%2$d}}
                status: {capacity: {cpu: 32, memory: 128Gi, pods: 110}, conditions: [{type: Ready, status: "True"}]}
                """.formatted(n, n % 3));
        String namespace = "/namespaces/team-" + n % NAMESPACES;
        String selector = "{matchLabels: {app: app-" + n + "}}";
        String settings = IntStream.range(0, 20)
                .mapToObj(i -> "{name: SETTING_%d, value: a-value-of-the-usual-length-%d}".formatted(i, n))
                .collect(joining(", "));
        String apart = n % 2 == 0
                ? "{}"
                : "{podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: " + selector
                        + ", topologyKey: kubernetes.io/hostname}]}}";
        ObjectNode template = Json.object("""
                metadata: {name: app-%1$d, labels: {app: app-%1$d}}
                spec:
                  affinity: %2$s
                  containers: [{name: main, image: sandbox.invalid/app, resources: {requests: {cpu: 500m, memory: 1Gi}}, env: [%3$s]}]
                """.formatted(n, apart, settings));
        JsonNode set = kube.post(
                "/apis/apps/v1" + namespace + "/replicasets",
                "{metadata: {name: app-%d}, spec: {replicas: %d, selector: %s, template: %s}}"
                        .formatted(n, PODS_PER_SET, selector, template));
        String budgets = "/apis/policy/v1" + namespace + "/poddisruptionbudgets";
        kube.post(
                budgets, "{metadata: {name: app-%d}, spec: {maxUnavailable: 1, selector: %s}}".formatted(n, selector));
        kube.patch(
                budgets + "/app-" + n + "/status",
                "status: {observedGeneration: 1, expectedPods: 30, currentHealthy: 30, desiredHealthy: 29, disruptionsAllowed: 1}");
        Json.merge(
                template,
                "metadata: {ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: app-%d, uid: '%s', controller: true}]}"
                        .formatted(n, set.at("/metadata/uid").asString()));
        ObjectNode pod = (ObjectNode) kube.post("/api/v1" + namespace + "/pods?dryRun=All", template);
        return Json.merge(
                pod,
                "status: {phase: Running, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-01-01T00:00:00Z'}]}");
    }

    private void store(int n, ObjectNode pod) {
        List<Object> puts = new ArrayList<>();
        for (int i = 0; i < PODS_PER_SET; i++) {
            String name = "app-" + n + "-" + i;
            pod.withObject("/metadata")
                    .put("name", name)
                    .put("uid", UUID.randomUUID().toString());
            pod.withObject("/spec").put("nodeName", "node-" + (n + i) % nodes);
            String key = "/registry/pods/team-" + n % NAMESPACES + "/" + name;
            puts.add(Map.of(
                    "requestPut",
                    Map.of("key", key.getBytes(UTF_8), "value", pod.toString().getBytes(UTF_8))));
        }
        var request = HttpRequest.newBuilder(sandbox.etcd().resolve("/v3/kv/txn"))
                .POST(HttpRequest.BodyPublishers.ofString(
                        Json.of(Map.of("success", puts)).toString()));
        HttpResponse<String> answer = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    }
}
