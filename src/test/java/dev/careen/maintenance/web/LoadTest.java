package dev.careen.maintenance.web;

import static dev.careen.maintenance.TestDrain.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.client.ClusterSettings;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.maintenance.OnSharedSandbox;
import dev.careen.maintenance.TestDrain;
import dev.careen.sandbox.ForkedCareen;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Callers who hold on, read nothing or bring bad tokens get in nobody's way. */
@NeedsControlPlane
class LoadTest extends OnSharedSandbox {
    private static final int OPEN_CALLS = 500;

    @Test
    void theProbesAnswerAndTheDrainGoesOn() throws IOException {
        shop.deployment("web").on("a", "a").create();
        shop.budget("web", "maxUnavailable: 0");
        drain.start("accept: [BUDGET_NEVER_ALLOWS]").waitsOn("waits for its budget");
        List<Socket> idlers = new ArrayList<>();
        try (ForkedCareen small = RunningCareen.on(Sandbox.shared())
                .with("--careen.http.max-open-calls=" + OPEN_CALLS)
                .jvmOptions("-Xmx192m", "-XX:+ExitOnOutOfMemoryError", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .fork()) {
            small.get(drain.path()).ok();
            for (int i = 0; i < OPEN_CALLS; i++) {
                idlers.add(callAndReadNothing(small, drain.path() + (i % 2 == 0 ? "/events" : "?wait=10m")));
            }
            awaitOpenCalls(small, OPEN_CALLS);
            assertThat(small.get(drain.path() + "?wait=1m").status()).isEqualTo(429);

            var flood = CompletableFuture.supplyAsync(() -> flood(small));
            shop.kube().delete(shop.path("poddisruptionbudgets/web"));
            do {
                assertThat(small.request("GET", "/actuator/health/liveness")
                                .anonymous()
                                .send()
                                .status())
                        .isEqualTo(200);
                assertThat(small.get("nodes/" + nodes.get(0)).status()).isEqualTo(200);
            } while (!flood.isDone());

            assertThat(flood.join()).contains(401).isSubsetOf(401, 429, 503);
            new TestDrain(small, shop).reaches("Drained");
            awaitOpenCalls(small, OPEN_CALLS / 2);
            drain.cancel();
            awaitOpenCalls(small, 0);
        } finally {
            for (Socket idler : idlers) {
                idler.close();
            }
        }
    }

    private static Set<Integer> flood(RunningCareen target) {
        var callers = new ParallelCalls(new ClusterSettings("", "", Duration.ofMinutes(1), 64, Duration.ofMinutes(1)));
        return Set.copyOf(callers.map(
                IntStream.range(0, 1000).boxed().toList(),
                i -> target.request("GET", "nodes").token("bad-" + i).send().status()));
    }

    private static Socket callAndReadNothing(RunningCareen target, String path) throws IOException {
        var socket = new Socket();
        socket.setReceiveBufferSize(1024);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), target.port()));
        socket.getOutputStream()
                .write("GET /api/v1/%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n"
                        .formatted(path, Sandbox.ADMIN)
                        .getBytes(UTF_8));
        return socket;
    }

    private static void awaitOpenCalls(RunningCareen target, int count) {
        eventually(() -> assertThat(target.metrics().lines().filter(line -> line.startsWith("careen_http_open_calls")))
                .containsExactly("careen_http_open_calls " + count + ".0"));
    }
}
