package dev.careen.plan.simulation;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.careen.kube.client.ClusterSettings;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.model.node.Node;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Pods;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import dev.careen.sandbox.Support;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Plans random, crowded clusters, drains them with the real scheduler at work, and compares. A drain does harm if a
 * workload ends with fewer ready pods, or a pod on another node is lost. {@code -Dcrowded.seeds=300} is the long run.
 */
@NeedsControlPlane
class CrowdedClustersTest {
    private enum Answer {
        SAFE,
        HARM,
        UNSURE
    }

    private record Comparison(int seed, Answer planned, Answer seen) {}

    private static final List<String> NODES = List.of("a", "b", "c", "d");
    private static final String TERM =
            "requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: %s}}, topologyKey: %s}]";

    @Test
    void noPlanIsFalselySafeAndFewAreAlarmedOrUnsure() {
        int first = Integer.getInteger("crowded.first", 1);
        int seeds = Integer.getInteger("crowded.seeds", 16);
        RunningCareen careen = RunningCareen.shared();
        List<Comparison> all = new ParallelCalls(
                        new ClusterSettings("", "", Duration.ofMinutes(1), 8, Duration.ofMinutes(1)))
                .map(IntStream.range(first, first + seeds).boxed().toList(), seed -> compare(seed, careen));
        System.out.println(all.stream().collect(groupingBy(each -> each.planned() + "/" + each.seen(), counting())));

        assertThat(all).extracting(Comparison::seen).contains(Answer.SAFE, Answer.HARM);
        assertThat(all)
                .filteredOn(each -> each.planned() == Answer.SAFE && each.seen() == Answer.HARM)
                .isEmpty();
        assertThat(all)
                .filteredOn(each -> each.planned() == Answer.HARM && each.seen() == Answer.SAFE)
                .hasSizeLessThanOrEqualTo((seeds + 99) / 100);
        assertThat(all)
                .filteredOn(each -> each.planned() == Answer.UNSURE)
                .hasSizeLessThanOrEqualTo((3 * seeds + 99) / 100);
    }

    private static Comparison compare(int seed, RunningCareen careen) {
        try (Fixture shop = Sandbox.shared().fixture("crowded")) {
            int replicas = build(shop, new Random(seed * 15_485_863L));
            List<JsonNode> before = settled(shop, replicas);
            String node = shop.nodeName("a");
            shop.kube()
                    .patch(
                            shop.nodePath("a"),
                            "spec: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}");
            Support.waitFor(
                    "Careen to see the pods",
                    () -> careen.get("nodes/" + node).text().contains("\"cordoned\":true"));
            Set<String> codes = careen.get("nodes/" + node + "/plan")
                    .ok()
                    .path("findings")
                    .valueStream()
                    .map(finding -> finding.path("code").asString())
                    .collect(toSet());
            Answer planned = codes.contains("NO_PLACE") || codes.contains("PREEMPTS")
                    ? Answer.HARM
                    : codes.isEmpty() ? Answer.SAFE : Answer.UNSURE;

            JsonNode drained = careen.post(
                            "maintenances?wait=90s",
                            "{nodes: [%s], accept: [NO_PLACE], waitForReplacements: false, timeout: 20s}"
                                    .formatted(node))
                    .ok();
            List<JsonNode> after = settled(shop, replicas);
            Set<String> left = after.stream().map(Pods::uid).collect(toSet());
            Map<String, Long> readyAfter = readyByApp(after);
            boolean harm = !drained.path("phase").asString().equals("Drained")
                    || before.stream()
                            .anyMatch(pod ->
                                    Pods.isReady(pod) && !Pods.node(pod).equals(node) && !left.contains(Pods.uid(pod)))
                    || readyByApp(before).entrySet().stream()
                            .anyMatch(app -> readyAfter.getOrDefault(app.getKey(), 0L) < app.getValue());
            return new Comparison(seed, planned, harm ? Answer.HARM : Answer.SAFE);
        }
    }

    /** Returns how many pods are wanted in all. */
    private static int build(Fixture shop, Random dice) {
        NODES.forEach(name -> shop.node(name)
                .cpu(pick(dice, "3", "4", "6"))
                .zone(pick(dice, "east", "west"))
                .create());
        shop.apply("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %s}, value: 100}"
                .formatted(shop.namespace()));
        int total = 0;
        for (int i = 0; i < 6; i++) {
            String app = "app" + i;
            String other = "app" + dice.nextInt(i + 1);
            String key = pick(dice, Node.HOSTNAME, Node.ZONE);
            String rule = pick(
                    dice,
                    "{}",
                    "{}",
                    "{}",
                    "{}",
                    "priorityClassName: " + shop.namespace(),
                    "affinity: {podAntiAffinity: {" + TERM.formatted(other, Node.HOSTNAME) + "}}",
                    "affinity: {podAffinity: {" + TERM.formatted(other, key) + "}}",
                    "topologySpreadConstraints: [{maxSkew: 1, topologyKey: %s, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, labelSelector: {matchLabels: {app: %s}}}]"
                            .formatted(key, app));
            int replicas = 1 + dice.nextInt(3);
            shop.deployment(app)
                    .replicas(replicas)
                    .cpu(pick(dice, "300m", "700m", "1", "1800m"))
                    .podSpec(rule)
                    .submit();
            total += replicas;
        }
        return total;
    }

    /** Every pod exists and is Ready or refused by the scheduler, and has been so for a while. */
    private static List<JsonNode> settled(Fixture shop, int replicas) {
        return await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(300))
                .during(Duration.ofSeconds(3))
                .until(
                        shop::pods,
                        pods -> pods.size() == replicas
                                && pods.stream()
                                        .allMatch(pod -> Pods.isReady(pod)
                                                || (pod.path("status")
                                                                .toString()
                                                                .contains("Unschedulable")
                                                        && !pod.path("status").has("nominatedNodeName"))));
    }

    private static Map<String, Long> readyByApp(List<JsonNode> pods) {
        return pods.stream()
                .filter(Pods::isReady)
                .collect(groupingBy(pod -> pod.at("/metadata/labels/app").asString(), counting()));
    }

    private static String pick(Random dice, String... choices) {
        return choices[dice.nextInt(choices.length)];
    }
}
