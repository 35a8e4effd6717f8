package dev.careen.sandbox;

import static dev.careen.sandbox.Support.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.springframework.util.FileSystemUtils;

/** What a command that ran to its end left behind. */
public record Result(int exitCode, String out, String err) {
    public static Result of(List<String> command, Map<String, String> environment, String input) {
        return unchecked(() -> {
            Path streams = Files.createTempDirectory("careen-command");
            try {
                ProcessBuilder builder = new ProcessBuilder(command)
                        .redirectInput(
                                Files.writeString(streams.resolve("in"), input).toFile())
                        .redirectOutput(streams.resolve("out").toFile())
                        .redirectError(streams.resolve("err").toFile());
                builder.environment().putAll(environment);
                Process process = builder.start();
                if (!process.waitFor(20, TimeUnit.MINUTES)) {
                    process.destroyForcibly();
                    throw new IllegalStateException("did not end: " + command);
                }
                return new Result(
                        process.exitValue(),
                        Files.readString(streams.resolve("out")),
                        Files.readString(streams.resolve("err")));
            } finally {
                FileSystemUtils.deleteRecursively(streams);
            }
        });
    }

    /** The standard output of a command that succeeded; a failure throws. */
    public String ok() {
        if (exitCode != 0) {
            throw new IllegalStateException("exited with " + exitCode + ": " + err + out);
        }
        return out;
    }
}
