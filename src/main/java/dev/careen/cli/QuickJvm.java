package dev.careen.cli;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs a command that reads a large export in a second JVM, with options for a short run. Such a command
 * is over too soon for the optimising compiler to pay off, and on two cores that compiler doubles its time. A jar cannot
 * name such options itself.
 */
final class QuickJvm {
    /** What is read stays in use, so it goes straight to the old generation. Only Linux has the option of huge pages. */
    private static final List<String> OPTIONS = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseParallelGC",
            "-XX:MaxTenuringThreshold=0",
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UseTransparentHugePages",
            "-Xlog:disable");

    /** With less to read, a second start costs more than it saves. */
    private static final long LARGE_BYTES = 2 << 20;

    private QuickJvm() {}

    /** The command's exit code. Empty if it is to run in this JVM, as it does where the user has chosen its options. */
    static OptionalInt run(String... args) {
        String jar = System.getProperty("java.class.path");
        if (!jar.endsWith(".jar") || jar.contains(File.pathSeparator) || !suits(List.of(args))) {
            return OptionalInt.empty();
        }
        List<String> given = ManagementFactory.getRuntimeMXBean().getInputArguments();
        if (isSetUp(given, System.getenv().keySet())) {
            return OptionalInt.empty();
        }
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        Stream.of(OPTIONS, given, List.of("-jar", jar), List.of(args)).forEach(command::addAll);
        try {
            Process second = new ProcessBuilder(command).inheritIO().start();
            Runtime.getRuntime().addShutdownHook(new Thread(second::destroy));
            return OptionalInt.of(second.onExit().join().exitValue());
        } catch (IOException cannotStart) {
            return OptionalInt.empty();
        }
    }

    /** Only heap sizes are passed on. Another option may hold a password, which must not show on a command line. */
    static boolean isSetUp(List<String> options, Set<String> variables) {
        return Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
                        .anyMatch(variables::contains)
                || !options.stream().allMatch(option -> option.startsWith("-Xm"));
    }

    /** A second process would not get the descriptors that a shell passes for {@code <(command)}. */
    static boolean suits(List<String> args) {
        long bytes = 0;
        for (String arg : args) {
            if (arg.contains("/fd/")) {
                return false;
            }
            bytes += new File(arg.replaceFirst("^(--filename=|-f=?)", "")).length();
        }
        return bytes >= LARGE_BYTES
                && args.stream().anyMatch(arg -> arg.startsWith("-f") || arg.startsWith("--filename"));
    }
}
