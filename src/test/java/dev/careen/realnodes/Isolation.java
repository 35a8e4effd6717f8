package dev.careen.realnodes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What {@code scripts/real-nodes} has prepared. Anywhere else these tests would change the machine's own network. */
final class Isolation {
    private Isolation() {}

    /** A directory that is removed after the run. It throws unless this JVM is in the script's namespaces. */
    static Path scratch() {
        String scratch = System.getenv("CAREEN_SCRATCH");
        if (scratch == null
                || outerNamespaces().isEmpty()
                || Stream.of("net", "mnt", "pid").map(Isolation::own).anyMatch(outerNamespaces()::contains)) {
            throw new IllegalStateException("these tests run only through scripts/real-nodes");
        }
        return Path.of(scratch);
    }

    /** The machine's own, each as {@code net:[4026531840]}. */
    static List<String> outerNamespaces() {
        return System.getenv()
                .getOrDefault("CAREEN_OUTER_NAMESPACES", "")
                .lines()
                .toList();
    }

    private static String own(String kind) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/ns", kind)).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
