package dev.careen.loadbalancer;

import static dev.careen.sandbox.Support.waitFor;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.cluster.model.Marks;
import dev.careen.cluster.model.Meta;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.Kube;
import dev.careen.sandbox.RunningCareen;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadBalancersTest {
    private static Gateway gateway;
    private static RunningCareen careen;

    private final Site site = new Site();
    private final Fixture fixture = site.fixture;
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
        site.close();
    }

    @Test
    void servesAServiceFromItsCreationToItsEnd() throws IOException {
        site.create("theirs", "loadBalancerClass: example.com/other");
        String address = site.serve("web", "");

        assertThat(site.answering(address)).containsExactly("a", "b");
        assertThat(List.of(site.mark("a"), site.mark("b"))).containsOnly(Marks.SERVING);
        assertThat(careen.get("load-balancers").items())
                .singleElement()
                .isEqualTo(Json.of("{namespace: %s, name: web, endpoints: ['%s:%d'], nodes: 2, warnings: []}"
                        .formatted(fixture.namespace(), address, site.port)));
        assertThat(finalizers("web")).containsExactly(BalancedService.FINALIZER);
        assertThat(finalizers("theirs")).isEmpty();

        site.powerOff("b");
        assertThat(site.answering(address))
                .as("before and after the health check notices")
                .containsExactly("a");

        kube.patch(fixture.path("services/web"), "spec: {type: ClusterIP}");
        waitFor(
                "the clean-up",
                () -> finalizers("web").isEmpty() && site.mark("a").isEmpty());
        assertThat(site.request(address, "/")).isEqualTo("lost");
    }

    @Test
    void sendsLocalTrafficOnlyToNodesWithPodsAlsoAcrossAReload() throws IOException {
        site.withoutPods.add("b");
        String address = site.serve("web", "externalTrafficPolicy: Local");
        waitFor("the health check", () -> gateway.health(fixture.nodeName("b")).equals("DOWN"));
        assertThat(site.answering(address)).containsExactly("a");

        site.create("other", "");
        while (!kube.get(fixture.path("services/other"))
                .at("/status/loadBalancer")
                .has("ingress")) {
            assertThat(site.answering(address)).containsExactly("a");
        }
        assertThat(site.answering(address)).containsExactly("a");
    }

    @Test
    void admitsOnlyTheSourceRangesAndKeepsAClientOnItsNode() throws IOException {
        String address = site.serve(
                "web", "loadBalancerSourceRanges: [' 127.77.2.0/24', '2001:db8::/32'], sessionAffinity: ClientIP");

        assertThat(site.answering(address)).hasSize(1).isSubsetOf("a", "b");
        assertThat(site.request("127.77.3.1", address, "/")).isEqualTo("lost");
    }

    @Test
    void warnsOfUdpAndOfAnEmptyPoolUntilAnAddressIsFree() {
        site.create("dns", "ports: [{port: 5353, protocol: UDP}]");
        assertThat(site.awaitEvent("dns", "UnsupportedProtocol")).contains("5353/UDP");

        site.create("first", "");
        site.create("second", "");
        String freed = site.awaitAddress("first");
        site.awaitAddress("second");
        site.create("third", "");
        assertThat(site.awaitEvent("third", "PoolExhausted")).contains("careen.load-balancer.pool");

        kube.delete(fixture.path("services/first"));
        assertThat(site.awaitAddress("third")).isEqualTo(freed);
    }

    @Test
    void keepsAddressesAndTrafficThroughARestartWithoutAReload() throws IOException {
        site.create("first", "");
        site.awaitAddress("first");
        String address = site.serve("web", "");
        kube.delete(fixture.path("services/first"));
        waitFor("the lower address to be free", () -> !kube.exists(fixture.path("services/first")));
        int reloads = gateway.master.processes().reloads();

        careen.close();
        assertThat(site.answering(address)).containsExactly("a", "b");
        careen = gateway.careen().start();
        waitFor("the first pass", () -> !careen.get("load-balancers").items().isEmpty());

        assertThat(site.awaitAddress("web")).isEqualTo(address);
        assertThat(gateway.master.processes().reloads()).isEqualTo(reloads);
    }

    @Test
    void aPortThatIsTakenHoldsUpNoOtherService() throws IOException {
        try (var taken = new ServerSocket(site.port, 1, InetAddress.getByName("127.77.0.2"))) {
            site.create("clash", "loadBalancerIP: 127.77.0.2");
            assertThat(site.awaitEvent("clash", "CannotListen")).contains("127.77.0.2:" + taken.getLocalPort());

            assertThat(site.answering(site.serve("web", ""))).containsExactly("a", "b");
            assertThat(kube.get(fixture.path("services/clash")).at("/status/loadBalancer"))
                    .isEmpty();
        }
    }

    @Test
    void aRejectedConfigurationLeavesTheOldOneServing() throws IOException {
        String address = site.serve("web", "");
        String base = Files.readString(gateway.baseConfig);
        String loaded = Files.readString(gateway.config);
        try {
            Files.writeString(gateway.baseConfig, base + "  no-such-keyword\n");
            site.create("later", "");

            assertThat(site.awaitEvent("later", "SyncLoadBalancerFailed")).contains("no-such-keyword");
            waitFor(
                    "the status",
                    () -> careen.get("load-balancers")
                            .ok()
                            .path("error")
                            .asString("")
                            .contains("rejects"));
            assertThat(gateway.config).hasContent(loaded);
            assertThat(site.answering(address)).containsExactly("a", "b");
        } finally {
            Files.writeString(gateway.baseConfig, base);
        }
        assertThat(site.awaitAddress("later")).isNotEqualTo(address);
    }

    @Test
    void aFailedReloadPutsTheOldFileBack() throws IOException {
        String address = site.serve("web", "");
        String base = Files.readString(gateway.baseConfig);
        String loaded = Files.readString(gateway.config);
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Files.writeString(
                    gateway.baseConfig,
                    base + "frontend clash\n  timeout client 1s\n  bind 127.0.0.1:" + taken.getLocalPort() + "\n");
            site.create("later", "");

            assertThat(site.awaitEvent("later", "SyncLoadBalancerFailed")).contains("did not load");
            assertThat(gateway.config).hasContent(loaded);
            assertThat(site.answering(address)).containsExactly("a", "b");
        } finally {
            Files.writeString(gateway.baseConfig, base);
        }
    }

    private List<String> finalizers(String service) {
        return Meta.from(kube.get(fixture.path("services/" + service))).finalizers();
    }
}
