package dev.careen;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import dev.careen.kube.client.ClusterSettings;
import dev.careen.kube.client.Connection;
import dev.careen.kube.client.KubeApi;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** WireMock on loopback, standing in for an API server that misbehaves. */
public final class MockApi extends WireMockServer implements AfterEachCallback {
    public MockApi() {
        super(WireMockConfiguration.options()
                .bindAddress("127.0.0.1")
                .dynamicPort()
                .containerThreads(20));
        start();
    }

    public static ClusterSettings settings(String kubeconfig) {
        return new ClusterSettings(kubeconfig, "", Duration.ofSeconds(5), 4, Duration.ofMillis(500));
    }

    public String kubeconfig(String user) {
        return """
                current-context: mock
                contexts: [{name: mock, context: {cluster: mock, user: mock}}]
                clusters: [{name: mock, cluster: {server: "%s"}}]
                users: [{name: mock, user: %s}]
                """.formatted(server(), user);
    }

    public String server() {
        return "http://127.0.0.1:" + port();
    }

    public Connection connect(Path directory, String user) {
        try {
            Path file = Files.writeString(directory.resolve("kubeconfig"), kubeconfig(user));
            return Connection.open(settings(file.toString()), Map.of(), new SimpleMeterRegistry());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public KubeApi api(Path directory) {
        return connect(directory, "{token: service}").asService();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        stop();
    }
}
