package dev.careen.sandbox;

import static dev.careen.sandbox.Support.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A background process that cannot outlive this JVM. */
public final class Child implements AutoCloseable {
    /** The kernel closes our end of standard input however the JVM dies, which a shutdown hook cannot promise. */
    private static final String TETHER = "exec 3<&0; (read -r _ <&3; kill -9 $$) >/dev/null 2>&1 & exec \"$@\" 3<&-";

    private final Process process;
    private final Path log;

    /** Starts the command in the log's directory. */
    public Child(List<String> command, Map<String, String> environment, Path log) {
        List<String> tethered = new ArrayList<>(List.of("sh", "-c", TETHER, "sh"));
        tethered.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(tethered)
                .directory(log.getParent().toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        // Nothing started here may find the developer's own cluster.
        builder.environment().keySet().removeIf(name -> name.startsWith("KUBE"));
        builder.environment().putAll(environment);
        this.log = log;
        this.process = unchecked(builder::start);
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Standard output and standard error so far. */
    public String log() {
        return new String(unchecked(() -> Files.readAllBytes(log)), UTF_8);
    }

    /** Sends a signal by name, such as TERM, STOP or CONT. */
    public void signal(String name) {
        Result.of(List.of("sh", "-c", "kill -s " + name + " " + pid()), Map.of(), "")
                .ok();
    }

    /** Waits for the process to end, and returns its exit code. */
    public int awaitExit() {
        if (!unchecked(() -> process.waitFor(3, TimeUnit.MINUTES))) {
            throw new IllegalStateException("still running:\n" + logTail());
        }
        return process.exitValue();
    }

    /** Ends it as {@code kill -9} does. */
    @Override
    public void close() {
        process.destroyForcibly();
        awaitExit();
    }

    /** Throws with the end of the log if it has exited. */
    public void requireAlive() {
        if (!isAlive()) {
            throw new IllegalStateException(
                    "exited with " + process.exitValue() + "; " + log.getFileName() + " ends:\n" + logTail());
        }
    }

    private String logTail() {
        String text = log();
        return text.substring(Math.max(0, text.length() - 4000));
    }
}
