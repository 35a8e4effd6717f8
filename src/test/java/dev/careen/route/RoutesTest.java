package dev.careen.route;

import static dev.careen.sandbox.Support.waitFor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.careen.kube.meta.Condition;
import dev.careen.kube.model.node.Node;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NeedsControlPlane
class RoutesTest {
    private static final List<String> OF_OTHERS = List.of(
            "10.0.9.0/24 via 192.0.2.9", "blackhole 10.0.8.0/24 proto bird", "10.1.0.0/24 via 192.0.2.9 proto 202");

    @TempDir
    Path directory;

    @Test
    void theRealTableFollowsTheNodes() {
        try (var host = new NetworkNamespace(directory);
                var fixture = Sandbox.shared().fixture("routes")) {
            OF_OTHERS.forEach(route -> host.run("route add " + route));
            host.run("""
                    route add 10.0.7.0/24 via 192.0.2.7 proto 202 metric 5
                    route add blackhole 10.0.1.0/24 proto 202
                    route add unreachable fd00:0:0:7::/64 proto 202
                    """);
            node(fixture, "a", "10.0.1.0/24, 'fd00:0:0:1::/64'", "192.0.2.11", "2001:db8::11");
            String a4 = "10.0.1.0/24 via 192.0.2.11 proto 202";
            String a6 = "fd00:0:0:1::/64 via 2001:db8::11 proto 202";

            try (var careen = start(host, "--careen.routes.interval=500ms")) {
                awaitTable(host, a4, a6);

                node(fixture, "b", "10.0.2.0/24", "192.0.2.12");
                node(fixture, "self", "10.0.3.0/24", "192.0.2.1");
                awaitTable(host, a4, a6, "10.0.2.0/24 via 192.0.2.12 proto 202");

                move(fixture, "b", "192.0.2.22");
                host.run("route delete " + a4);
                awaitTable(host, a4, a6, "10.0.2.0/24 via 192.0.2.22 proto 202");

                fixture.kube().delete(fixture.nodePath("a"));
                awaitTable(host, "10.0.2.0/24 via 192.0.2.22 proto 202");
                waitFor("the status", () -> states(careen).equals(List.of("ROUTED", "LOCAL")));
                assertThat(condition(fixture, "b"))
                        .as("NetworkUnavailable, unasked")
                        .isEmpty();
            }
        }
    }

    @Test
    void aNodeOutOfReachIsReportedAndHoldsUpNoOther() {
        try (var host = new NetworkNamespace(directory);
                var fixture = Sandbox.shared().fixture("routes");
                var careen = start(host, "--careen.routes.interval=1h", "--careen.routes.node-condition=true")) {
            node(fixture, "a", "10.0.1.0/24", "198.51.100.1");
            node(fixture, "b", "10.0.2.0/24", "192.0.2.12");
            node(fixture, "outside", "172.16.0.0/24", "192.0.2.13");
            waitFor("the status", () -> states(careen).equals(List.of("FAILED", "ROUTED", "OUTSIDE")));
            waitFor(
                    "the conditions",
                    () -> condition(fixture, "a").equals("True")
                            && condition(fixture, "b").equals("False"));
            String events = "/api/v1/events?fieldSelector=reason%3DFailedToCreateRoute,involvedObject.name%3D"
                    + fixture.nodeName("a");
            waitFor("the Event", () -> !fixture.kube().list(events).isEmpty());

            move(fixture, "a", "192.0.2.11");
            waitFor("the condition to clear", () -> condition(fixture, "a").equals("False"));
            assertThat(host.routes())
                    .containsExactly("10.0.1.0/24 via 192.0.2.11 proto 202", "10.0.2.0/24 via 192.0.2.12 proto 202");
            assertThat(condition(fixture, "outside")).isEmpty();
        }
    }

    private static RunningCareen start(NetworkNamespace host, String... settings) {
        return RunningCareen.on(Sandbox.shared())
                .with("--careen.routes.enabled=true", "--careen.routes.cluster-cidrs=10.0.0.0/16,fd00::/48")
                .with("--careen.routes.command=" + String.join(",", host.command()))
                .with(settings)
                .start();
    }

    private static void awaitTable(NetworkNamespace host, String... ours) {
        List<String> expected =
                Stream.concat(OF_OTHERS.stream(), Stream.of(ours)).toList();
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(host.routes()).containsExactlyInAnyOrderElementsOf(expected));
    }

    private static void node(Fixture fixture, String name, String cidrs, String... addresses) {
        fixture.node(name)
                .with("spec: {podCIDRs: [" + cidrs + "]}")
                .with(status(addresses))
                .create();
    }

    private static void move(Fixture fixture, String node, String address) {
        fixture.kube().patch(fixture.nodePath(node) + "/status", status(address));
    }

    private static Object status(String... addresses) {
        return Map.of(
                "status",
                Map.of(
                        "addresses",
                        Stream.of(addresses)
                                .map(each -> Map.of("type", "InternalIP", "address", each))
                                .toList()));
    }

    private static List<String> states(RunningCareen careen) {
        return careen.get("routes").items().stream()
                .map(route -> route.path("state").asString())
                .toList();
    }

    private static String condition(Fixture fixture, String node) {
        Condition condition = Node.from(fixture.getNode(node)).conditions().get(NetworkConditions.TYPE);
        return condition == null ? "" : condition.status();
    }
}
