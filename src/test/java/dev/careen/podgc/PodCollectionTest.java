package dev.careen.podgc;

import static dev.careen.sandbox.Support.waitFor;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.reconcile.Leadership;
import dev.careen.sandbox.ChartRoles;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Pods;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * On an API server with no collector and no kubelets of its own. Careen's schedule runs with the chart's roles, and
 * takes only finished pods that are ten years old.
 */
@NeedsControlPlane
class PodCollectionTest {
    private static final String EVICTED = "{phase: Failed, reason: Evicted}";
    private static final String HELD = "metadata: {finalizers: [example.com/hold]}";

    private static Sandbox sandbox;
    private static RunningCareen careen;

    private final Fixture shop = sandbox.fixture("gc");
    private final String node = shop.node("a").create();
    private final String all = "{namespace: " + shop.namespace() + ", keep: 0, olderThan: 0s}";

    @BeforeAll
    static void start() {
        sandbox = Sandbox.options().apiServerOnly().start();
        careen = RunningCareen.using(ChartRoles.kubeconfig(sandbox, "features.podGc.enabled=true"))
                .with("--careen.pod-gc.enabled=true", "--careen.pod-gc.keep=0", "--careen.pod-gc.older-than=87600h")
                .with("--careen.pod-gc.interval=200ms", "--careen.pod-gc.quarantine=1s", "--careen.pod-gc.rate=2000")
                .start();
    }

    @AfterAll
    static void stop() {
        careen.close();
        sandbox.close();
    }

    @Test
    void manyEvictedPodsAreCollectedInBatchesAfterAPreview() {
        IntStream.range(0, 1010).parallel().forEach(i -> finish(pod("evicted-" + i, node), EVICTED));
        pod("running", node);
        awaitFinished(1010);

        assertThat(careen.post("pods/collect", "{keep: 0}").items()).isEmpty();
        JsonNode preview = careen.post("pods/collect?dryRun=true", all.replace("keep: 0", "keep: 1005"))
                .ok();
        assertThat(preview.path("items"))
                .hasSize(5)
                .allMatch(item -> item.path("reason").asString().equals("EVICTED"));

        JsonNode batch = careen.post("pods/collect", all).ok();
        assertThat(batch.path("items")).hasSize(1000);
        assertThat(batch.path("remaining").asInt()).isEqualTo(10);
        assertThat(careen.post("pods/collect", all).items()).hasSize(10);
        assertThat(names()).containsExactly("running");
    }

    @Test
    void aNewPodThatTookTheNameIsNotDeleted() {
        finish(pod("web-0", node), EVICTED);
        awaitFinished(1);
        var replaced = new AtomicBoolean();
        Leadership replacesItOnceChosen = () -> {
            if (!replaced.getAndSet(true)) {
                shop.kube().delete(shop.path("pods/web-0"));
                pod("web-0", node);
            }
            return true;
        };

        assertThat(collect(replacesItOnceChosen)).isEqualTo(new CollectionResult(List.of(), List.of(), 0, 0));
        assertThat(shop.pods()).singleElement().matches(pod -> !Pods.isTerminating(pod));
    }

    @Test
    void aReplicaThatLostTheLeaseStops() {
        finish(pod("done", node), EVICTED);
        awaitFinished(1);

        assertThat(collect(() -> false).remaining()).isEqualTo(1);
        assertThat(names()).containsExactly("done");
    }

    @Test
    void theScheduleTakesOldOrphanedAndStuckPods() {
        String off = shop.node("off")
                .taint("node.kubernetes.io/out-of-service", "", "NoExecute")
                .with("status: {conditions: [{type: Ready, status: Unknown}]}")
                .create();
        finish(pod("ancient", node), "{phase: Succeeded, startTime: '2001-01-01T00:00:00Z'}");
        finish(pod("recent", node), "{phase: Succeeded}");
        shop.kube().delete(pod("stopping", node));
        shop.kube().delete(pod("shut-down", off));
        String orphan = pod("orphan", shop.node("b").create(), HELD);
        String unscheduled = pod("unscheduled", "", HELD);
        shop.kube().delete(unscheduled);
        shop.kube().delete(shop.nodePath("b"));

        waitFor(
                "the schedule",
                () -> names().equals(List.of("orphan", "recent", "stopping", "unscheduled"))
                        && Pods.isTerminating(shop.kube().get(orphan))
                        && Pods.isFinished(shop.kube().get(unscheduled)));
        assertThat(shop.kube().get(orphan).path("status").toString()).contains("Failed", "DeletionByPodGC");
    }

    @Test
    void aNodeIsGoneOnlyAfterItsQuarantineAndALiveRead() {
        pod("live", node);
        ClusterView view = careen.bean(ClusterView.class);
        waitFor(
                "the pod",
                () -> !view.snapshot().of(Pod.KIND).in(shop.namespace()).isEmpty());
        Pod lost = Pod.from(Json.of("{metadata: {namespace: x, name: y}, spec: {nodeName: never}}"));
        Snapshot lagging = view.snapshot().without(Node.KIND, node).with(Pod.KIND, lost);
        CollectionPolicy policy = new CollectionPolicy("", 0, Duration.ZERO, false);
        KubeApi api = careen.bean(KubeApi.class);

        assertThat(quarantine(Duration.ofHours(1)).goneNodes(api, lagging, policy))
                .isEmpty();
        assertThat(quarantine(Duration.ZERO).goneNodes(api, lagging, policy))
                .contains("never")
                .doesNotContain(node);
    }

    @Test
    void aStatefulSetsPodIsForceDeletedOnlyIfItsNodeIsDown() {
        String owned =
                "metadata: {ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: u, controller: true}]}";
        String first = pod("db-0", node, owned);
        String second = pod("db-1", node, owned);
        assertThat(careen.post(first + "/force-delete").text()).contains("MAY_STILL_RUN", "two copies");
        careen.post(first + "/force-delete?dryRun=true", "nodeIsDown: true").ok();
        assertThat(shop.pods()).hasSize(2).noneMatch(Pods::isTerminating);

        careen.post(first + "/force-delete", "nodeIsDown: true").ok();
        shop.kube()
                .patch(
                        shop.nodePath("a"),
                        "spec: {taints: [{key: node.kubernetes.io/out-of-service, effect: NoExecute}]}");
        assertThat(careen.post(second + "/force-delete").status())
                .as("still Ready")
                .isEqualTo(409);
        shop.kube().patch(shop.nodePath("a") + "/status", "status: {conditions: [{type: Ready, status: Unknown}]}");
        careen.post(second + "/force-delete").ok();

        assertThat(names()).isEmpty();
        assertThat(careen.post(first + "/force-delete").status()).isEqualTo(404);
    }

    @Test
    void aForceDeleteLeavesFinalizersAlone() {
        JsonNode answer = careen.post(pod("held", node, HELD) + "/force-delete").ok();

        assertThat(answer.path("gone").asBoolean()).isFalse();
        assertThat(shop.pods().get(0).at("/metadata/finalizers"))
                .isEqualTo(answer.path("finalizers"))
                .hasSize(1);
    }

    @Test
    void badRequestsAndStrangersChangeNothing() {
        String done = pod("done", node);
        finish(done, EVICTED);

        for (String body : List.of("keep: -1", "olderThan: soon", "namespace: ''", "older: 0s")) {
            assertThat(careen.post("pods/collect", body).status()).as(body).isEqualTo(400);
        }
        assertThat(careen.request("POST", "pods/collect")
                        .json(all)
                        .token(Sandbox.ALICE)
                        .send()
                        .status())
                .isEqualTo(403);
        assertThat(careen.request("POST", done + "/force-delete")
                        .token(Sandbox.ALICE)
                        .send()
                        .status())
                .isEqualTo(403);
        assertThat(names()).containsExactly("done");
    }

    private CollectionResult collect(Leadership leadership) {
        var policy = new CollectionPolicy(shop.namespace(), 0, Duration.ZERO, false);
        return careen.bean(Collector.class).collect(careen.bean(KubeApi.class), policy, leadership);
    }

    private static MissingNodes quarantine(Duration length) {
        var settings = new PodGcSettings(false, 0, length, false, Duration.ofHours(1), length, 1);
        return new MissingNodes(
                careen.bean(ClusterView.class), careen.bean(ParallelCalls.class), Clock.systemUTC(), settings);
    }

    private String pod(String name, String nodeName, String... more) {
        var pod = Json.object("{metadata: {name: %s}, spec: {nodeName: '%s', containers: [{name: a, image: b}]}}"
                .formatted(name, nodeName));
        List.of(more).forEach(fragment -> Json.merge(pod, fragment));
        return Pods.path(shop.kube().post(shop.path("pods"), pod));
    }

    private void finish(String pod, String status) {
        shop.kube().patch(pod + "/status", "status: " + status);
    }

    private void awaitFinished(int count) {
        ClusterView view = careen.bean(ClusterView.class);
        waitFor(
                "the view",
                () -> view.snapshot().of(Pod.KIND).in(shop.namespace()).stream()
                                .filter(Pod::isTerminal)
                                .count()
                        == count);
    }

    private List<String> names() {
        return shop.pods().stream().map(Json::name).toList();
    }
}
