package dev.careen;

import dev.careen.startup.EmptyCluster;
import dev.careen.util.StartupFailure;
import dev.careen.util.Threads;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;

/** What the image's AOT cache is recorded from: a whole start against a made-up cluster, until it is ready. */
final class TrainingRun {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private TrainingRun() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Path directory = Files.createTempDirectory("careen-training");
        try (EmptyCluster cluster = EmptyCluster.start(directory);
                ConfigurableApplicationContext service = Careen.start(
                        "--careen.kubeconfig=" + cluster.kubeconfig(),
                        "--server.address=127.0.0.1",
                        "--server.port=0")) {
            String port = service.getEnvironment().getRequiredProperty("local.server.port");
            URI probe = URI.create("http://127.0.0.1:" + port + "/actuator/health/readiness");
            Instant deadline = Instant.now().plus(PATIENCE);
            while (((HttpURLConnection) probe.toURL().openConnection()).getResponseCode() != 200) {
                if (Instant.now().isAfter(deadline) || !Threads.pause(Duration.ofMillis(100))) {
                    throw new StartupFailure("the training run did not become ready");
                }
            }
        } finally {
            FileSystemUtils.deleteRecursively(directory);
        }
    }
}
