package dev.careen.loadbalancer;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.careen.host.Command;
import dev.careen.host.HostFailure;
import dev.careen.util.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.stereotype.Component;

/**
 * An HAProxy that runs by itself in master-worker mode, so that traffic outlives Careen. Each change is a reload: a new
 * worker takes over the listening sockets, and the old one finishes the connections that it has.
 */
@Component
final class Haproxy implements Balancer {
    private static final Duration RELOAD_DEADLINE = Duration.ofSeconds(30);
    /** A reload that fails may stall the listeners for a moment, so the same one is not soon tried again. */
    private static final Duration AFTER_FAILED_RELOAD = Duration.ofMinutes(1);

    private final BalancerSettings.Haproxy settings;
    private final MasterSocket master;
    private final Path file;
    private String failedMarker = "";
    private long failedAt;

    Haproxy(BalancerSettings settings) {
        this.settings = settings.haproxy();
        this.master = new MasterSocket(Path.of(this.settings.masterSocket()));
        this.file = Path.of(this.settings.config());
    }

    @Override
    public Map<String, String> serve(List<Frontend> frontends) {
        TreeSet<String> loaded = new TreeSet<>(master.backends());
        Map<String, String> refused = new HashMap<>();
        for (Frontend frontend : frontends) {
            String prefix = HaproxyConfig.prefix(frontend);
            if (!requireNonNullElse(loaded.ceiling(prefix), "").startsWith(prefix)) {
                whyNotFree(frontend).ifPresent(why -> refused.put(frontend.endpoint(), why));
            }
        }
        var config = HaproxyConfig.of(
                frontends.stream()
                        .filter(each -> !refused.containsKey(each.endpoint()))
                        .toList(),
                settings);
        if (!loaded.contains(config.marker())) {
            try {
                load(config);
            } catch (IOException failure) {
                throw new HostFailure("cannot write HAProxy's configuration: " + failure);
            }
        }
        return refused;
    }

    @Override
    public Set<String> busyNodes() {
        Set<String> busy = new HashSet<>();
        for (String worker : master.processes().workers()) {
            master.servers(worker)
                    .lines()
                    .map(line -> line.split(",", 6))
                    .filter(row -> row.length == 6 && !row[4].equals("0"))
                    .forEach(row -> HaproxyConfig.nodeOf(row[0], row[1]).ifPresent(busy::add));
        }
        return busy;
    }

    /** Validation binds nothing, and one port that is taken would fail the reload for every Service. */
    private static Optional<String> whyNotFree(Frontend frontend) {
        try (var probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(frontend.address().toInetAddress(), frontend.port()));
            return Optional.empty();
        } catch (IOException refusal) {
            return Optional.of(String.valueOf(refusal.getMessage()));
        }
    }

    private void load(HaproxyConfig config) throws IOException {
        if (config.marker().equals(failedMarker) && System.nanoTime() - failedAt < AFTER_FAILED_RELOAD.toNanos()) {
            throw notLoaded();
        }
        Path candidate = Files.writeString(Path.of(file + ".new"), config.text());
        Command.Outcome check = new Command(settings.command())
                .with("-c", "-f", settings.baseConfig(), "-f", candidate.toString())
                .run("");
        if (check.exitCode() != 0) {
            String alerts = check.err()
                    .lines()
                    .filter(line -> !line.startsWith("[NOTICE]"))
                    .collect(joining(" "));
            // The process IDs would make each repeat look like a new error.
            throw new HostFailure("HAProxy rejects the configuration, so the old one stays: "
                    + alerts.replaceAll(" +\\(\\d+\\) :", "") + check.out());
        }
        String previous = Files.exists(file) ? Files.readString(file) : "";
        Files.writeString(HaproxyConfig.stateFile(settings), master.ask("@1 show servers state"));
        int reloads = master.processes().reloads();
        Files.move(candidate, file, StandardCopyOption.ATOMIC_MOVE);
        if (!backendsAfterReload(reloads).contains(config.marker())) {
            // The next start of HAProxy must find a file that works.
            Files.move(Files.writeString(candidate, previous), file, StandardCopyOption.ATOMIC_MOVE);
            failedMarker = config.marker();
            failedAt = System.nanoTime();
            throw notLoaded();
        }
    }

    /** Before 2.7 a reload gives no answer, and the socket is closed until it has ended one way or the other. */
    private List<String> backendsAfterReload(int reloadsBefore) {
        master.ask("reload");
        long end = System.nanoTime() + RELOAD_DEADLINE.toNanos();
        var last = new HostFailure("HAProxy did not reload within " + RELOAD_DEADLINE.toSeconds() + "s");
        while (System.nanoTime() - end < 0 && Threads.pause(Duration.ofMillis(20))) {
            try {
                if (master.processes().reloads() != reloadsBefore) {
                    return master.backends();
                }
            } catch (HostFailure reloading) {
                last = reloading;
            }
        }
        throw last;
    }

    private HostFailure notLoaded() {
        return new HostFailure("HAProxy did not load " + file
                + ", so the old configuration stays. See its log, and check that it runs with -f " + file);
    }
}
