package dev.careen.loadbalancer;

import static dev.careen.sandbox.Support.waitFor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.careen.host.Ips;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Support;
import inet.ipaddr.IPAddress;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NeedsControlPlane
class HaproxyTest {
    private static final IPAddress LOOPBACK = Ips.address("::1").orElseThrow();

    @Test
    void carriesIpv6AndKnowsAConnectionThatOutlivesItsFrontend(@TempDir Path directory) throws IOException {
        try (var gateway = new Gateway(directory);
                var node = listenOnIpv6()) {
            Balancer balancer = gateway.balancer();
            int port = Support.freePort();
            var frontend = new Frontend(
                    "shop",
                    "web",
                    LOOPBACK,
                    port,
                    node.getLocalPort(),
                    0,
                    false,
                    List.of(Ips.block("::1/128").orElseThrow()),
                    List.of(new Frontend.Backend("a.example", LOOPBACK)));
            assertThat(balancer.serve(List.of(frontend))).isEmpty();

            try (var client = new Socket(LOOPBACK.toInetAddress(), port)) {
                waitFor("the connection", () -> balancer.busyNodes().contains("a.example"));
                balancer.serve(List.of());
                assertThat(balancer.busyNodes()).containsExactly("a.example");
                // Resets it, since the node never closes its own end.
                client.setSoLinger(true, 0);
            }
            waitFor("the connection to end", () -> balancer.busyNodes().isEmpty());
        }
    }

    @Test
    void namesTheSocketOfAnHaproxyThatIsNotRunning(@TempDir Path directory) {
        assertThatThrownBy(() -> new MasterSocket(directory.resolve("none")).backends())
                .hasMessageContaining("master socket " + directory.resolve("none"));
    }

    private static ServerSocket listenOnIpv6() {
        try {
            return new ServerSocket(0, 100, LOOPBACK.toInetAddress());
        } catch (IOException failure) {
            throw Support.unavailable("this machine has no IPv6 loopback: " + failure.getMessage());
        }
    }

    @Test
    void aRangeOfTheOtherFamilyLetsNobodyIn() {
        var frontend = new Frontend(
                "shop",
                "web",
                Ips.address("127.0.0.1").orElseThrow(),
                80,
                30080,
                0,
                false,
                List.of(Ips.block("::/0").orElseThrow()),
                List.of());

        assertThat(HaproxyConfig.section(frontend))
                .contains("tcp-request connection reject\n")
                .doesNotContain("acl");
    }
}
