package dev.careen.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.Arrays;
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
        // Left to itself, Logback would write the libraries' debug lines into the answer.
        System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "ERROR");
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
