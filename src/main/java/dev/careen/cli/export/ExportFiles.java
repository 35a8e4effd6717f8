package dev.careen.cli.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.careen.cli.io.CommandFailure;
import dev.careen.cli.io.UserFiles;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.util.Text;
import dev.careen.util.yaml.Document;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the files under the paths that a user gave, and hands over their documents. A lone file must be an export. Among
 * several, those that hold nothing to plan with are passed over, but a damaged export never is.
 */
final class ExportFiles {
    private static final int HEAD = 8192;

    /** The first bytes of gzip, zip, xz, zstd, bzip2 and 7z, and the mark that tar has at offset 257. */
    private static final Pattern ARCHIVE =
            Pattern.compile("1f8b|504b0304|fd377a58|28b52ffd|425a683.314159|377abcaf|.{514}7573746172");

    /** How JSON and YAML exports begin, after any comments. */
    private static final Pattern DATA = Pattern.compile(
            "(?:\\s|#.*+|---)*+[-\\[{\\s\"]*+(?:apiVersion|kind|items|metadata|" + Export.HEADER + ")\"?\\s*:");

    private static final Pattern EXTENSION = Pattern.compile("(?i).*\\.(?:json|ndjson|jsonl|ya?ml)");
    private static final Pattern LOG = Pattern.compile("(?i)logs\\.txt|.*\\.log(?:\\..*)?");
    private static final String LOGS_START = "==== START logs for container ";
    private static final String LOGS_END = "==== END logs for container ";

    private final KindNames kinds;
    private final ExportDocuments documents;
    private final StrayManifests manifests;
    private final Set<String> doubts = new LinkedHashSet<>();
    private int passedOver;

    ExportFiles(KindNames kinds, ExportedObjects objects) {
        this.kinds = kinds;
        this.documents = new ExportDocuments(kinds, objects);
        this.manifests = objects.manifests();
    }

    void read(List<Path> paths) {
        List<Path> archives = new ArrayList<>();
        for (Path path : paths.stream().distinct().toList()) {
            boolean folder = Files.isDirectory(path);
            ExportDocuments.Rigour rigour = folder
                    ? ExportDocuments.Rigour.IN_FOLDER
                    : paths.size() > 1 ? ExportDocuments.Rigour.AMONG_OTHERS : ExportDocuments.Rigour.ALONE;
            for (Path file : folder ? UserFiles.under(path) : List.of(path)) {
                // A pipe can be read only once, so it is not sampled first.
                byte[] content = Files.isRegularFile(file) ? UserFiles.bytes(file, HEAD) : UserFiles.bytes(file);
                if (ARCHIVE.matcher(HexFormat.of().formatHex(content, 0, Math.min(content.length, 262)))
                        .lookingAt()) {
                    archives.add(file);
                    passedOver++;
                } else if (rigour != ExportDocuments.Rigour.ALONE && !mayHoldObjects(file, content)) {
                    passedOver++;
                } else if (!takeWhole(file, content, rigour)) {
                    passedOver++;
                }
            }
        }
        if (documents.heldNothing() && !archives.isEmpty()) {
            throw new CommandFailure(archives.get(0) + " is an archive. Unpack it, and give -f the folder.");
        }
        if (documents.heldNothing()) {
            manifests.refuseAny(Snapshot.NOTHING);
            throw new CommandFailure(
                    Text.some(paths.stream().map(Path::toString).toList())
                            + ": there is no node, pod or other object to plan with.");
        }
        archives.stream()
                .filter(file -> paths.contains(file)
                        && !LOG.matcher(String.valueOf(file.getFileName())).matches())
                .forEach(file -> doubts.add(file + " is an archive, which was not read. Unpack it."));
    }

    int passedOver() {
        return passedOver;
    }

    boolean areSnapshots() {
        return documents.areSnapshots();
    }

    Set<String> doubts() {
        return doubts;
    }

    /** Logs are most of a support bundle, and are not read past their start. */
    private static boolean mayHoldObjects(Path file, byte[] content) {
        String name = String.valueOf(file.getFileName());
        // What is not ASCII is dropped, so that a byte order mark and UTF-16 do not hide the first key.
        String head =
                new String(content, 0, Math.min(content.length, HEAD), ISO_8859_1).replaceAll("[^\\x01-\\x7f]", "");
        return EXTENSION.matcher(name).matches()
                || (!LOG.matcher(name).matches() && DATA.matcher(head).lookingAt());
    }

    /** Whether the file held anything that a plan reads. {@code start} is all of a pipe. */
    private boolean takeWhole(Path file, byte[] start, ExportDocuments.Rigour rigour) {
        return Files.isRegularFile(file)
                ? StreamedJson.read(file, kinds)
                        .map(found -> documents.add(file, found, rigour))
                        .orElseGet(() -> take(file, UserFiles.bytes(file), rigour))
                : take(file, start, rigour);
    }

    private boolean take(Path file, byte[] content, ExportDocuments.Rigour rigour) {
        String bytes = new String(content, ISO_8859_1);
        List<Document> found;
        try {
            // Logs are in any encoding, so they go before the file is decoded, or in UTF-16 after.
            String text = UserFiles.decode(
                    file, bytes.contains(LOGS_START) ? withoutLogs(file, bytes).getBytes(ISO_8859_1) : content);
            found = UserFiles.documentsIn(file, withoutLogs(file, text));
        } catch (CommandFailure malformed) {
            boolean isExport = kinds.areMentionedIn(bytes.replace("\0", ""))
                    || (kinds.namedBy(file).isPresent() && bytes.contains("metadata"));
            if (rigour == ExportDocuments.Rigour.ALONE || isExport) {
                throw malformed;
            }
            return false;
        }
        if (found.isEmpty() && rigour == ExportDocuments.Rigour.ALONE) {
            throw new CommandFailure(file + " is empty");
        }
        return documents.add(file, found, rigour);
    }

    /** Blanks the logs that {@code kubectl cluster-info dump} puts between its lists. Line numbers stay as they were. */
    private String withoutLogs(Path file, String text) {
        if (!text.contains(LOGS_START)) {
            return text;
        }
        var kept = new StringBuilder();
        String awaited = "";
        for (String line : text.split("\n", -1)) {
            if (awaited.isEmpty() && line.startsWith(LOGS_START)) {
                awaited = LOGS_END + line.substring(LOGS_START.length()).strip();
            } else if (awaited.isEmpty()) {
                kept.append(line);
            } else if (line.strip().endsWith(awaited)) {
                awaited = "";
            }
            kept.append('\n');
        }
        if (!awaited.isEmpty()) {
            doubts.add(file + " ends in the middle of a container's log, so it was cut short.");
        }
        return kept.toString();
    }
}
