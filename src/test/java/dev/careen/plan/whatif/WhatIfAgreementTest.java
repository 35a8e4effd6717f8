package dev.careen.plan.whatif;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Pods;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import dev.careen.sandbox.Support;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** On random clusters, as many replicas recover as the real scheduler then places. */
@NeedsControlPlane
class WhatIfAgreementTest {
    private static final List<String> GOING = List.of("a", "b");
    private static final List<String> RULES = List.of(
            "{}",
            "topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]",
            "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: web}}, topologyKey: kubernetes.io/hostname}]}}",
            "topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]");

    private record Shape(String cpu, String zone) {
        void create(Fixture shop, String name) {
            shop.node(name).cpu(cpu).zone(zone).create();
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("whatif.seeds", 8));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    @Execution(ExecutionMode.CONCURRENT)
    void agreesWithTheScheduler(int seed) {
        var dice = new Random(seed * 104_729L + 1);
        boolean lose = seed % 2 == 0;
        RunningCareen careen = RunningCareen.shared();
        try (Fixture shop = Sandbox.shared().fixture("whatif")) {
            Map<String, Shape> shapes = new TreeMap<>();
            for (String name : List.of("a", "b", "c", "d")) {
                String zone = GOING.contains(name) ? "east" : dice.nextBoolean() ? "west" : "north";
                shapes.put(name, new Shape(Integer.toString(4 + dice.nextInt(2)), zone));
            }
            shapes.forEach((name, shape) -> shape.create(shop, name));
            shop.pod("resident")
                    .on("d")
                    .cpu(Integer.toString(1 + dice.nextInt(4)))
                    .create();
            shop.deployment("web")
                    .on(Stream.of("a", "a", "b", "b", "c").skip(dice.nextInt(2)).toArray(String[]::new))
                    .cpu(dice.nextInt(3) == 0 ? "1" : "2")
                    .podSpec(RULES.get(seed / 2 % RULES.size()))
                    .create();
            int wanted = shop.pods("web").size();
            String like = dice.nextBoolean() ? "a" : "c";
            IntFunction<JsonNode> ask = count -> careen.post(
                            "what-if",
                            Map.of(
                                    "change", lose ? "LOSE" : "REMOVE",
                                    "nodes", GOING.stream().map(shop::nodeName).toList(),
                                    "add", Map.of("like", shop.nodeName(like), "count", count)))
                    .ok();
            var whole = Map.of("labelSelector", shop.selector(), "maxUnavailable", "100%", "oneZoneAtATime", false);
            Support.waitFor(
                    "the service to see every pod",
                    () -> careen.post("plans", whole)
                                            .json()
                                            .findValues("action")
                                            .size()
                                    == wanted + 1
                            && ask.apply(0).at("/workloads/0/surviving").asInt() == 1);

            // Either just enough nodes join, or one too few. Where no number helps, some join all the same.
            int needed = ask.apply(0).path("nodesNeeded").asInt(-1);
            int added = needed < 0 ? 2 : Math.max(0, needed - dice.nextInt(2));
            JsonNode answer = ask.apply(added);
            int recovered = answer.at("/workloads/0/recovered").asInt();
            assertThat(recovered == wanted).as("%s", answer).isEqualTo(added == needed);

            List<String> staying = new ArrayList<>(List.of("c", "d"));
            for (int i = 0; i < added; i++) {
                shapes.get(like).create(shop, "new" + i);
                staying.add("new" + i);
            }
            takeAway(shop, lose, staying);

            await().atMost(Duration.ofSeconds(90)).untilAsserted(() -> {
                List<JsonNode> pods = shop.pods("web");
                assertThat(pods).hasSize(wanted);
                assertThat(pods).as("%s", answer).filteredOn(Pods::isReady).hasSize(recovered);
                assertThat(pods).filteredOn(WhatIfAgreementTest::isRefusedByAll).hasSize(wanted - recovered);
            });
            System.out.printf(
                    "seed %d: %d needed, %d added, %d of %d recover%n", seed, needed, added, recovered, wanted);
        }
    }

    /** The other nodes are cordoned meanwhile, so that the scheduler sees the whole change at once. */
    private static void takeAway(Fixture shop, boolean lose, List<String> staying) {
        staying.forEach(node -> shop.setCordoned(node, true));
        for (String node : GOING) {
            if (lose) {
                shop.setDead(node, true);
                shop.kube()
                        .patch(
                                shop.nodePath(node),
                                "spec: {taints: [{key: node.kubernetes.io/unreachable, effect: NoSchedule}]}");
            } else {
                shop.kube().delete(shop.nodePath(node));
            }
        }
        // The scheduler may bind a pod there again before it hears of the change.
        Support.waitFor("the pods to leave", () -> {
            List<JsonNode> left =
                    GOING.stream().flatMap(node -> shop.podsOn(node).stream()).toList();
            left.forEach(pod -> shop.kube().delete(Pods.path(pod) + "?gracePeriodSeconds=0"));
            return left.isEmpty()
                    && shop.pods("web").stream()
                            .allMatch(pod ->
                                    !Pods.node(pod).isEmpty() || !refusalOf(pod).isEmpty());
        });
        staying.forEach(node -> shop.setCordoned(node, false));
    }

    /** A refusal that still counts cordoned nodes is not the scheduler's last word. */
    private static boolean isRefusedByAll(JsonNode pod) {
        return Pods.node(pod).isEmpty()
                && !refusalOf(pod).isEmpty()
                && !refusalOf(pod).contains("were unschedulable");
    }

    private static String refusalOf(JsonNode pod) {
        return pod.at("/status/conditions/0/message").asString("");
    }
}
