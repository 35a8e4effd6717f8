package dev.careen.route;

import static dev.careen.sandbox.Support.waitFor;

import dev.careen.host.HostPrograms;
import dev.careen.sandbox.Child;
import dev.careen.sandbox.Result;
import dev.careen.sandbox.Support;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A network namespace of the test's own, with one link on 192.0.2.0/24 and 2001:db8::/64 that leads nowhere. */
final class NetworkNamespace implements AutoCloseable {
    private static final List<String> UNSHARE = List.of("unshare", "--map-root-user", "--net");

    private final Child holder;
    private final Path ip;

    NetworkNamespace(Path directory) {
        Stream.of("unshare", "nsenter").forEach(HostPrograms::require);
        ip = HostPrograms.require("ip");
        Result trial = Result.of(unshared("true"), Map.of(), "");
        if (trial.exitCode() != 0) {
            throw Support.unavailable("this user may not make a network namespace: " + trial.err());
        }
        holder = new Child(unshared("sh", "-c", "echo inside; exec sleep 3600"), Map.of(), directory.resolve("log"));
        // Until then, entering the holder's namespace would enter the machine's own.
        waitFor("the namespace", () -> holder.log().contains("inside"));
        run("""
                link add near type veth peer name far
                link set far up
                link set near up
                address add 192.0.2.1/24 dev near
                address add 2001:db8::1/64 dev near nodad
                """);
    }

    /** Runs {@code ip} inside. */
    List<String> command() {
        return List.of(
                "nsenter", "--target=" + holder.pid(), "--user", "--net", "--preserve-credentials", ip.toString());
    }

    String run(String script) {
        return ip(script, "-batch", "-");
    }

    /** Both tables, less what the kernel adds for the link. */
    List<String> routes() {
        return (ip("", "-4", "route") + ip("", "-6", "route"))
                .lines()
                .filter(line -> !line.contains("proto kernel"))
                .map(line -> line.replaceAll(" dev \\w+| metric 1024| pref medium| linkdown", "")
                        .strip())
                .toList();
    }

    @Override
    public void close() {
        holder.close();
    }

    private String ip(String input, String... arguments) {
        return Result.of(Stream.concat(command().stream(), Stream.of(arguments)).toList(), Map.of(), input)
                .ok();
    }

    private static List<String> unshared(String... command) {
        return Stream.concat(UNSHARE.stream(), Stream.of(command)).toList();
    }
}
