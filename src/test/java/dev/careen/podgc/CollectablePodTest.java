package dev.careen.podgc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import dev.careen.reconcile.Throttle;
import dev.careen.reconcile.Timing;
import dev.careen.sandbox.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class CollectablePodTest {
    private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
    private static final Duration HOUR = Duration.ofHours(1);
    private static final String EVICTED = "status: {phase: Failed, reason: Evicted}";

    private Snapshot cluster = Snapshot.NOTHING.with(Table.empty(Pod.KIND)).with(Table.empty(Node.KIND));

    @Test
    void evictedPodsGoFirstAndThenTheOldestUntilEnoughAreLeft() {
        finished("old", 300);
        finished("older", 400);
        finished("evicted", 100, EVICTED);
        finished("newest", 90);
        pod("running", "status: {phase: Running}");

        assertThat(collected(new CollectionPolicy("", 1, HOUR, false)))
                .containsExactly("evicted EVICTED", "older FINISHED", "old FINISHED");
        assertThat(collected(new CollectionPolicy("", 4, HOUR, false))).isEmpty();
        assertThat(collected(new CollectionPolicy("other", 0, HOUR, false))).isEmpty();
    }

    @Test
    void ageCountsFromTheEndAndNotFromCreation() {
        finished("long-running", 59, "metadata: {creationTimestamp: '2029-01-01T00:00:00Z'}");
        finished("just-old-enough", 60);
        pod("never-started", EVICTED, "metadata: {creationTimestamp: '2030-01-01T10:00:00Z'}");

        assertThat(collected(new CollectionPolicy("", 0, HOUR, false)))
                .containsExactly("never-started EVICTED", "just-old-enough FINISHED");
    }

    @Test
    void aPodWhoseResultIsNotYetRecordedIsSpared() {
        finished("tracked", 500, "metadata: {finalizers: [batch.kubernetes.io/job-tracking]}");
        finished("recorded", 100);

        assertThat(collected(new CollectionPolicy("", 0, HOUR, false))).containsExactly("recorded FINISHED");
    }

    @Test
    void aCustomResourcesPodIsSparedUnlessAskedFor() {
        String owner = "metadata: {ownerReferences: [{apiVersion: %s, kind: Job, name: j, uid: u, controller: true}]}";
        finished("custom", 500, owner.formatted("example.com/v1"));
        finished("young", 5, owner.formatted("example.com/v1"));
        finished("built-in", 100, owner.formatted("batch/v1"));
        var usual = new CollectionPolicy("", 0, HOUR, false);
        var asked = new CollectionPolicy("", 0, HOUR, true);

        assertThat(collected(usual)).containsExactly("built-in FINISHED");
        assertThat(CollectablePod.sparedForOwners(cluster, usual, NOW)).isEqualTo(1);
        assertThat(collected(asked)).containsExactly("custom FINISHED", "built-in FINISHED");
        assertThat(CollectablePod.sparedForOwners(cluster, asked, NOW)).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gone | Running | | NODE_GONE
            gone | Failed | 30 | NODE_GONE
            gone | Failed | 0 |
            merely-missing | Running | 30 |
            off | Running | 30 | NODE_OUT_OF_SERVICE
            off | Running | |
            tainted-but-ready | Running | 30 |
            silent | Running | 30 |
            '' | Pending | 0 | NEVER_SCHEDULED
            '' | Pending | |
            """)
    void findsPodsThatNoKubeletWillEverEnd(String node, String phase, Integer grace, String reason) {
        String taint = "{taints: [{key: node.kubernetes.io/out-of-service, effect: NoExecute}]}";
        node("off", taint, "Unknown");
        node("tainted-but-ready", taint, "True");
        node("silent", "{}", "Unknown");
        pod(
                "p",
                "{spec: {nodeName: '%s'}, status: {phase: %s}}".formatted(node, phase),
                grace == null
                        ? "{}"
                        : "metadata: {deletionTimestamp: '%s', deletionGracePeriodSeconds: %d}".formatted(NOW, grace));

        assertThat(collected(new CollectionPolicy("", 9, HOUR, false)))
                .isEqualTo(reason == null ? List.of() : List.of("p " + reason));
    }

    @Test
    void neverTakesAYoungPodNorMoreThanTheExcess() {
        Random dice = new Random(1);
        for (int i = 0; i < 200; i++) {
            finished("p" + i, dice.nextInt(200), dice.nextInt(4) == 0 ? EVICTED : "{}");
        }
        for (int round = 0; round < 200; round++) {
            var policy = new CollectionPolicy("", dice.nextInt(220), Duration.ofMinutes(dice.nextInt(200)), false);
            Instant cutoff = NOW.minus(policy.olderThan());
            long ripe = cluster.of(Pod.KIND).all().stream()
                    .filter(pod -> !pod.status().finishedAt().isAfter(cutoff))
                    .count();

            assertThat(CollectablePod.in(cluster, policy, Set.of(), NOW))
                    .hasSize((int) Math.min(ripe, Math.max(0, 200 - policy.keep())))
                    .noneMatch(each -> each.pod().status().finishedAt().isAfter(cutoff));
        }
    }

    @Test
    void deletesAreSpacedEvenly() {
        List<Long> pauses = new ArrayList<>();
        Throttle throttle = new Throttle(50, new Timing() {
            @Override
            public Instant now() {
                return pauses.size() < 3 ? NOW : NOW.plus(HOUR);
            }

            @Override
            public boolean pause(Duration duration) {
                return pauses.add(duration.toMillis());
            }
        });
        for (int i = 0; i < 5; i++) {
            throttle.awaitTurn();
        }

        assertThat(pauses).containsExactly(0L, 20L, 40L, 0L, 20L);
    }

    private List<String> collected(CollectionPolicy policy) {
        return CollectablePod.in(cluster, policy, Set.of("gone"), NOW).stream()
                .map(each -> each.pod().name() + " " + each.reason())
                .toList();
    }

    private void finished(String name, int minutesAgo) {
        finished(name, minutesAgo, "{}");
    }

    private void finished(String name, int minutesAgo, String more) {
        String status = "status: {phase: Succeeded, containerStatuses: [{state: {terminated: {finishedAt: '%s'}}}]}";
        pod(name, status.formatted(NOW.minus(Duration.ofMinutes(minutesAgo))), more);
    }

    private void pod(String name, String... fragments) {
        ObjectNode json = Json.object("{metadata: {namespace: shop, name: " + name + "}, spec: {nodeName: a}}");
        List.of(fragments).forEach(fragment -> Json.merge(json, fragment));
        cluster = cluster.with(Pod.KIND, Pod.from(json));
    }

    private void node(String name, String spec, String ready) {
        String json = "{metadata: {name: '%s'}, spec: %s, status: {conditions: [{type: Ready, status: '%s'}]}}";
        cluster = cluster.with(Node.KIND, Node.from(Json.of(json.formatted(name, spec, ready))));
    }
}
