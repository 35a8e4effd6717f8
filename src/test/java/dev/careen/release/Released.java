package dev.careen.release;

import dev.careen.sandbox.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What one release offered and stored, kept under {@code src/test/resources/releases}. These files are never edited. A
 * new release adds a folder, and every test of this package then covers it.
 */
record Released(Path folder) {
    static List<Released> all() throws IOException {
        try (Stream<Path> folders = Files.list(Path.of("src/test/resources/releases"))) {
            return folders.sorted().map(Released::new).toList();
        }
    }

    static JsonNode read(Path file) throws IOException {
        return Json.of(Files.readString(file));
    }

    JsonNode tree(String file) throws IOException {
        return read(folder.resolve(file));
    }

    List<String> lines(String file) throws IOException {
        return Files.readAllLines(folder.resolve(file));
    }

    @Override
    public String toString() {
        return folder.getFileName().toString();
    }
}
