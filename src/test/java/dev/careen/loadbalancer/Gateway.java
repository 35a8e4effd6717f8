package dev.careen.loadbalancer;

import static org.awaitility.Awaitility.await;

import dev.careen.host.HostFailure;
import dev.careen.host.HostPrograms;
import dev.careen.sandbox.Child;
import dev.careen.sandbox.Launch;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A real HAProxy, started as its service unit would. Its pool lies on loopback. */
final class Gateway implements AutoCloseable {
    final Path baseConfig;
    final Path config;
    final MasterSocket master;

    private final Path program = HostPrograms.require("haproxy");
    private final Child process;

    Gateway(Path directory) throws IOException {
        baseConfig = Files.writeString(
                directory.resolve("base.cfg"),
                "global\n  maxconn 200\n  stats socket " + directory.resolve("stats") + "\n");
        config = Files.createFile(directory.resolve("careen.cfg"));
        master = new MasterSocket(directory.resolve("master"));
        process = new Child(
                List.of(
                        program.toString(),
                        "-W",
                        "-S",
                        master.path().toString(),
                        "-f",
                        baseConfig.toString(),
                        "-f",
                        config.toString()),
                Map.of(),
                directory.resolve("haproxy.log"));
        await("HAProxy")
                .atMost(Duration.ofMinutes(1))
                .ignoreException(HostFailure.class)
                .until(() -> !master.backends().isEmpty());
    }

    Launch careen() {
        String haproxy = "--careen.load-balancer.haproxy.";
        return RunningCareen.on(Sandbox.shared())
                .with("--careen.load-balancer.enabled=true", "--careen.load-balancer.pool=127.77.0.1-127.77.0.2")
                .with(
                        haproxy + "command=" + program,
                        haproxy + "master-socket=" + master.path(),
                        haproxy + "check-interval=200ms")
                .with(haproxy + "base-config=" + baseConfig, haproxy + "config=" + config);
    }

    /** The provider alone, without a cluster. */
    Balancer balancer() {
        var haproxy = new BalancerSettings.Haproxy(
                List.of(program.toString()),
                baseConfig.toString(),
                config.toString(),
                master.path().toString(),
                Duration.ofSeconds(2),
                Duration.ofHours(1));
        return new Haproxy(new BalancerSettings(false, List.of(), haproxy));
    }

    /** How HAProxy's current worker sees a node of the Service web, such as UP or DOWN; empty if it is no backend. */
    String health(String node) {
        try {
            return master.ask("@1 show stat -1 4 -1")
                    .lines()
                    .filter(line -> line.contains("_web_") && line.contains("," + node + "_"))
                    .map(line -> line.split(",", -1)[17])
                    .findFirst()
                    .orElse("");
        } catch (HostFailure reloading) {
            return "reloading";
        }
    }

    @Override
    public void close() {
        // Its workers end with it. A SIGTERM would be lost in the middle of a reload.
        process.close();
        System.out.println(process.log());
    }
}
