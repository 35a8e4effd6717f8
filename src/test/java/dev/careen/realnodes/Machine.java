package dev.careen.realnodes;

import static dev.careen.sandbox.Support.waitFor;

import dev.careen.sandbox.Child;
import dev.careen.sandbox.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The namespaces and cgroups that stand in for one node's host. Everything in them ends with this JVM. */
final class Machine {
    private static final Path BOOT =
            Path.of("src/test/resources/real-nodes/boot.sh").toAbsolutePath();
    private static final String JOIN_CGROUPS =
            "for group in /sys/fs/cgroup/*; do echo 0 >$group/cgroup.procs; done; exec \"$@\"";

    private final String name;
    private final Path logs;
    private final Child holder;

    Machine(String name, Path directory, Path logs) {
        this.name = name;
        this.logs = logs;
        holder = new Child(List.of("sh", BOOT.toString(), name, directory.toString()), Map.of(), logOf("boot"));
        // Until then, entering the holder's namespaces would enter this JVM's own.
        waitFor("the namespaces of " + name, () -> {
            holder.requireAlive();
            return holder.log().contains("booted");
        });
    }

    long pid() {
        return holder.pid();
    }

    /** Runs a shell script inside, and returns its output. */
    String run(String script) {
        return Result.of(inside(List.of("sh", "-ec", script)), Map.of(), "").ok();
    }

    Child start(String role, List<String> command) {
        return new Child(inside(command), Map.of("TMPDIR", "/run"), logOf(role));
    }

    /** Entering a PID namespace takes a fork, so the program is a child of the process that was started. */
    static void kill(Child started) {
        List<ProcessHandle> inside = ProcessHandle.of(started.pid()).stream()
                .flatMap(ProcessHandle::children)
                .toList();
        inside.forEach(ProcessHandle::destroyForcibly);
        started.awaitExit();
    }

    private List<String> inside(List<String> command) {
        String pids = "--pid=/proc/" + pid() + "/ns/pid_for_children";
        return Stream.of(
                        List.of("nsenter", "--target=" + pid(), "--net", "--mount", "--ipc", "--uts", "--cgroup", pids),
                        List.of("sh", "-ec", JOIN_CGROUPS, "sh"),
                        command)
                .flatMap(List::stream)
                .toList();
    }

    private Path logOf(String role) {
        return logs.resolve(name + "-" + role + ".log");
    }
}
