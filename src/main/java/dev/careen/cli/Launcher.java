package dev.careen.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.careen.util.Json;
import dev.careen.util.Threads;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;

/** Tells a command from the service's settings, and sets the process up for it. No Spring context is started. */
public final class Launcher {
    /** Set by the kubectl plugin to the name that help shows. With it, the jar never starts the service. */
    private static final String NAME_PROPERTY = "careen.command";

    private static final Set<String> ASKS = Set.of("-h", "--help", "-V", "--version");

    private Launcher() {}

    /** Every setting of the service starts with a dash. */
    public static boolean wantsCommandLine(String... args) {
        return System.getProperty(NAME_PROPERTY) != null
                || Arrays.stream(args).anyMatch(arg -> !arg.startsWith("-") || ASKS.contains(arg));
    }

    /** Returns the exit code. */
    public static int run(String... args) {
        return QuickJvm.run(args).orElseGet(() -> runHere(args));
    }

    private static int runHere(String... args) {
        // Left to itself, Logback would write the libraries' debug lines into the answer.
        System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        // Jackson takes as long to start as the flags take to parse, and a second core can do that meanwhile.
        Threads.start("start", () -> Json.tree(Map.of()));
        return CareenCommand.run(
                System.getProperty(NAME_PROPERTY, "careen"),
                writerOn(FileDescriptor.out),
                writerOn(FileDescriptor.err),
                CommandLine.Help.Ansi.AUTO.enabled(),
                args);
    }

    /** Not through System.out, which would hide a failed write. */
    private static PrintWriter writerOn(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
    }
}
