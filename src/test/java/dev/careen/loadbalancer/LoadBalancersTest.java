package dev.careen.loadbalancer;

import static dev.careen.sandbox.Support.waitFor;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.meta.Marks;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.Kube;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Pods;
import dev.careen.sandbox.RunningCareen;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NeedsControlPlane
class LoadBalancersTest {
    private static Gateway gateway;
    private static RunningCareen careen;

    private final Site target = new Site(gateway);
    private final Fixture fixture = target.fixture;
    private final Kube kube = fixture.kube();

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        gateway = new Gateway(directory);
        careen = gateway.careen().start();
    }

    @AfterAll
    static void stop() {
        Stream.ofNullable(careen).forEach(RunningCareen::close);
        Stream.ofNullable(gateway).forEach(Gateway::close);
    }

    @AfterEach
    void clear() {
        target.close();
    }

    @Test
    void servesAServiceFromItsCreationToItsEnd() throws IOException {
        target.create("theirs", "loadBalancerClass: example.com/other");
        String address = target.serve("web", "");

        assertThat(target.answering(address)).containsExactly("a", "b");
        assertThat(List.of(target.mark("a"), target.mark("b"))).containsOnly(Marks.SERVING);
        assertThat(careen.get("load-balancers").items())
                .singleElement()
                .isEqualTo(Json.of("{namespace: %s, name: web, endpoints: ['%s:%d'], nodes: 2, warnings: []}"
                        .formatted(fixture.namespace(), address, target.port)));
        assertThat(finalizers("web")).containsExactly(BalancedService.FINALIZER);
        assertThat(finalizers("theirs")).isEmpty();

        target.powerOff("b");
        assertThat(target.answering(address))
                .as("before and after the health check notices")
                .containsExactly("a");

        kube.patch(fixture.path("services/web"), "spec: {type: ClusterIP}");
        waitFor(
                "the clean-up",
                () -> finalizers("web").isEmpty() && target.mark("a").isEmpty());
        assertThat(target.request(address, "/")).isEqualTo("lost");
    }

    @Test
    void losesNoRequestDuringADrain() throws Exception {
        fixture.deployment("web").on("a", "b").create();
        String address = target.serve("web", "selector: {app: web}");
        var answers = new ConcurrentLinkedQueue<String>();
        var done = new AtomicBoolean();
        List<Future<String>> slow = new ArrayList<>();
        waitFor("a slow request on node a", () -> {
            slow.add(target.inBackground(() -> target.request(address, "/slow")));
            return target.holdingSlowRequests.contains("a");
        });
        List<Future<Boolean>> clients = Stream.generate(() -> target.inBackground(() -> {
                    while (!done.get()) {
                        answers.add(target.request(address, "/"));
                    }
                    return true;
                }))
                .limit(3)
                .toList();
        RunningCareen drainer = RunningCareen.shared();

        // The worst that a node can do: cut every connection the moment that its pod is told to stop.
        try (var kubelet = kube.watch(fixture.path("pods"), (type, pod) -> {
            if (Pods.isTerminating(pod) && Pods.node(pod).equals(fixture.nodeName("a"))) {
                target.powerOff("a");
            }
        })) {
            waitFor("traffic", () -> answers.containsAll(List.of("a", "b")));
            String maintenance = "maintenances/"
                    + drainer.post("maintenances", Map.of("nodes", List.of(fixture.nodeName("a"))))
                            .ok()
                            .path("name")
                            .asString();
            waitFor(
                    "the drain to wait",
                    () -> drainer.get(maintenance).text().contains("load balancer still has connections"));
            waitFor(
                    "node a to get no new connection",
                    () -> target.answering(address).equals(Set.of("b")));
            assertThat(target.mark("a")).isEqualTo(Marks.SERVING);
            assertThat(fixture.podsOn("a")).singleElement().matches(Pods::isReady);

            target.slowRequestsMayEnd.countDown();
            assertThat(drainer.get(maintenance + "?wait=120s")
                            .ok()
                            .path("phase")
                            .asString())
                    .isEqualTo("Drained");
            assertThat(target.mark("a")).isEqualTo(Marks.DRAINED);

            target.powerOn("a");
            drainer.post(maintenance + "/nodes/" + fixture.nodeName("a") + "/release")
                    .ok();
            waitFor("node a to serve again", () -> target.answering(address).contains("a"));
            assertThat(target.mark("a")).isEqualTo(Marks.SERVING);
        } finally {
            done.set(true);
        }
        for (Future<Boolean> client : clients) {
            client.get();
        }
        for (Future<String> request : slow) {
            answers.add(request.get());
        }
        assertThat(Set.copyOf(answers))
                .as("who answered %d requests", answers.size())
                .containsOnly("a", "b");
        System.out.println(answers.size() + " requests during the drain");
    }

    @Test
    void sendsLocalTrafficOnlyToNodesWithPodsAlsoAcrossAReload() throws IOException {
        target.withoutPods.add("b");
        String address = target.serve("web", "externalTrafficPolicy: Local");
        waitFor("the health check", () -> gateway.health(fixture.nodeName("b")).equals("DOWN"));
        assertThat(target.answering(address)).containsExactly("a");

        target.create("other", "");
        while (!kube.get(fixture.path("services/other"))
                .at("/status/loadBalancer")
                .has("ingress")) {
            assertThat(target.answering(address)).containsExactly("a");
        }
        assertThat(target.answering(address)).containsExactly("a");
    }

    @Test
    void admitsOnlyTheSourceRangesAndKeepsAClientOnItsNode() throws IOException {
        String address = target.serve(
                "web", "loadBalancerSourceRanges: [' 127.77.2.0/24', '2001:db8::/32'], sessionAffinity: ClientIP");

        assertThat(target.answering(address)).hasSize(1).isSubsetOf("a", "b");
        assertThat(target.request("127.77.3.1", address, "/")).isEqualTo("lost");
    }

    @Test
    void warnsOfUdpAndOfAnEmptyPoolUntilAnAddressIsFree() {
        target.create("dns", "ports: [{port: 5353, protocol: UDP}]");
        assertThat(target.awaitEvent("dns", "UnsupportedProtocol")).contains("5353/UDP");

        target.create("first", "");
        target.create("second", "");
        String freed = target.awaitAddress("first");
        target.awaitAddress("second");
        target.create("third", "");
        assertThat(target.awaitEvent("third", "PoolExhausted")).contains("careen.load-balancer.pool");

        kube.delete(fixture.path("services/first"));
        assertThat(target.awaitAddress("third")).isEqualTo(freed);
    }

    @Test
    void keepsAddressesAndTrafficThroughARestartWithoutAReload() throws IOException {
        target.create("first", "");
        target.awaitAddress("first");
        String address = target.serve("web", "");
        kube.delete(fixture.path("services/first"));
        waitFor("the lower address to be free", () -> !kube.exists(fixture.path("services/first")));
        int reloads = gateway.master.processes().reloads();

        careen.close();
        assertThat(target.answering(address)).containsExactly("a", "b");
        careen = gateway.careen().start();
        waitFor("the first pass", () -> !careen.get("load-balancers").items().isEmpty());

        assertThat(target.awaitAddress("web")).isEqualTo(address);
        assertThat(gateway.master.processes().reloads()).isEqualTo(reloads);
    }

    @Test
    void aPortThatIsTakenHoldsUpNoOtherService() throws IOException {
        try (var taken = new ServerSocket(target.port, 1, InetAddress.getByName("127.77.0.2"))) {
            target.create("clash", "loadBalancerIP: 127.77.0.2");
            assertThat(target.awaitEvent("clash", "CannotListen")).contains("127.77.0.2:" + taken.getLocalPort());

            assertThat(target.answering(target.serve("web", ""))).containsExactly("a", "b");
            assertThat(kube.get(fixture.path("services/clash")).at("/status/loadBalancer"))
                    .isEmpty();
        }
    }

    @Test
    void aRejectedConfigurationLeavesTheOldOneServing() throws IOException {
        String address = target.serve("web", "");
        String base = Files.readString(gateway.baseConfig);
        String loaded = Files.readString(gateway.config);
        try {
            Files.writeString(gateway.baseConfig, base + "  no-such-keyword\n");
            target.create("later", "");

            assertThat(target.awaitEvent("later", "SyncLoadBalancerFailed")).contains("no-such-keyword");
            waitFor(
                    "the status",
                    () -> careen.get("load-balancers")
                            .ok()
                            .path("error")
                            .asString("")
                            .contains("rejects"));
            assertThat(gateway.config).hasContent(loaded);
            assertThat(target.answering(address)).containsExactly("a", "b");
        } finally {
            Files.writeString(gateway.baseConfig, base);
        }
        assertThat(target.awaitAddress("later")).isNotEqualTo(address);
    }

    @Test
    void aFailedReloadPutsTheOldFileBack() throws IOException {
        String address = target.serve("web", "");
        String base = Files.readString(gateway.baseConfig);
        String loaded = Files.readString(gateway.config);
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Files.writeString(
                    gateway.baseConfig,
                    base + "frontend clash\n  timeout client 1s\n  bind 127.0.0.1:" + taken.getLocalPort() + "\n");
            target.create("later", "");

            assertThat(target.awaitEvent("later", "SyncLoadBalancerFailed")).contains("did not load");
            assertThat(gateway.config).hasContent(loaded);
            assertThat(target.answering(address)).containsExactly("a", "b");
        } finally {
            Files.writeString(gateway.baseConfig, base);
        }
    }

    private List<String> finalizers(String service) {
        return ObjectMeta.from(kube.get(fixture.path("services/" + service))).finalizers();
    }
}
