package dev.careen.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A program of this host, with the arguments that every run starts with. No shell is involved. */
public record Command(List<String> words) {
    private static final Duration DEADLINE = Duration.ofSeconds(30);

    /** What a run left behind. */
    public record Outcome(int exitCode, String out, String err) {}

    public Command with(String... arguments) {
        return new Command(Stream.concat(words.stream(), Stream.of(arguments)).toList());
    }

    /** The standard output of a run that succeeds. */
    public String output() {
        Outcome outcome = run("");
        if (outcome.exitCode() != 0) {
            throw failure("exited with " + outcome.exitCode() + ": " + outcome.err());
        }
        return outcome.out();
    }

    public Outcome run(String input) {
        return run(input, DEADLINE);
    }

    /** The streams are files, since a full pipe would block past any deadline. */
    Outcome run(String input, Duration deadline) {
        try {
            Path streams = Files.createTempDirectory("careen-");
            try {
                Process process = new ProcessBuilder(words)
                        .redirectInput(
                                Files.writeString(streams.resolve("in"), input).toFile())
                        .redirectOutput(streams.resolve("out").toFile())
                        .redirectError(streams.resolve("err").toFile())
                        .start();
                return new Outcome(exitOf(process, deadline), read(streams, "out"), read(streams, "err"));
            } finally {
                FileSystemUtils.deleteRecursively(streams);
            }
        } catch (IOException failure) {
            throw failure("cannot be run: " + failure.getMessage());
        }
    }

    private int exitOf(Process process, Duration deadline) {
        try {
            if (!process.waitFor(deadline.toMillis(), TimeUnit.MILLISECONDS)) {
                throw failure("did not end within " + deadline.toSeconds() + "s");
            }
            return process.exitValue();
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw failure("was interrupted");
        } finally {
            process.destroyForcibly();
        }
    }

    private static String read(Path streams, String name) throws IOException {
        return new String(Files.readAllBytes(streams.resolve(name)), UTF_8);
    }

    private HostFailure failure(String what) {
        return new HostFailure("`" + String.join(" ", words) + "` " + what);
    }
}
