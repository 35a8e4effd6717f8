package dev.careen.plan.result;

import static java.util.stream.Collectors.groupingBy;

import dev.careen.drain.finding.Cause;
import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.finding.Severity;
import dev.careen.util.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Findings for the terminal, one entry for each cause. */
public final class FindingsText {
    private static final int WIDTH = 120;
    private static final String INDENT = "    ";
    private static final String CONTINUED = INDENT + "   ";
    private static final Pattern LINE = Pattern.compile("\\S.{0," + (WIDTH - CONTINUED.length() - 1) + "}(?= |$)|\\S+");

    private FindingsText() {}

    /** "BLOCKED: 1 blocker, 2 warnings", where each cause counts once. */
    public static String headline(Verdict verdict, List<Finding> findings) {
        List<Cause> causes = Cause.among(findings.stream()
                .filter(each -> each.severity() != Severity.INFO)
                .toList());
        return verdict + ": " + Text.count(count(causes, Severity.BLOCKER), "blocker") + ", "
                + Text.count(count(causes, Severity.WARNING), "warning");
    }

    /** A paragraph for each severity and code. Without {@code details}, a cause has one message and notes are left out. */
    public static List<String> entries(List<Finding> findings, boolean details) {
        List<Finding> shown =
                findings.stream().filter(each -> details || !isFolded(each)).toList();
        Map<String, List<Cause>> byHeading = Cause.among(shown).stream()
                .collect(groupingBy(
                        cause -> cause.severity() + " " + cause.code(), LinkedHashMap::new, Collectors.toList()));
        List<String> lines = new ArrayList<>();
        byHeading.forEach((heading, causes) -> {
            List<String> nodes = causes.stream()
                    .flatMap(cause -> cause.nodes().stream())
                    .distinct()
                    .toList();
            lines.add("");
            lines.add(Text.oneLine(nodes.isEmpty() ? heading : heading + " on " + listed(nodes, details)));
            causes.stream()
                    .collect(groupingBy(Cause::remedy, LinkedHashMap::new, Collectors.toList()))
                    .forEach((remedy, alike) -> {
                        alike.forEach(cause -> lines.addAll(messages(cause, nodes, details)));
                        lines.addAll(wrapped("=> " + remedy));
                    });
        });
        return lines;
    }

    /** What {@link #entries} leaves out, such as "2 notes (LOCAL_DATA)"; empty if nothing. */
    public static Optional<String> folded(List<Finding> findings) {
        List<Cause> notes =
                Cause.among(findings.stream().filter(FindingsText::isFolded).toList());
        List<String> codes =
                notes.stream().map(cause -> cause.code().name()).distinct().toList();
        return notes.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        Text.count(notes.size(), "accepted, handled or minor finding") + " (" + Text.some(codes) + ")");
    }

    /** The paragraph of what a plan takes on trust; empty if nothing. */
    public static List<String> notChecked(List<String> sentences) {
        return paragraph("NOT CHECKED", sentences);
    }

    public static List<String> paragraph(String heading, List<String> sentences) {
        return sentences.isEmpty()
                ? List.of()
                : Stream.concat(Stream.of("", heading), sentences.stream().flatMap(each -> wrapped(each).stream()))
                        .toList();
    }

    /** The closing lines that say what is left out, and how to ask for it. */
    public static List<String> notShown(Stream<String> parts, String howToAsk) {
        List<String> each = parts.toList();
        String all = String.join(each.size() > 2 ? "; " : " and ", each);
        return all.isEmpty() ? List.of() : List.of("", "Not shown: " + all + ". Add " + howToAsk + ".");
    }

    /** A held node is only a note, but no drain of it can start. */
    private static boolean isFolded(Finding finding) {
        return finding.severity() == Severity.INFO && finding.code() != FindingCode.NODE_HELD;
    }

    private static List<String> messages(Cause cause, List<String> nodesInHeading, boolean details) {
        Map<String, List<String>> nodesByMessage = new LinkedHashMap<>();
        for (Finding finding : cause.findings()) {
            String message = (details ? finding : cause.findings().get(0)).message();
            nodesByMessage.computeIfAbsent(message, any -> new ArrayList<>()).addAll(finding.nodes());
        }
        List<String> lines = new ArrayList<>();
        nodesByMessage.forEach((message, all) -> {
            List<String> nodes = all.stream().distinct().toList();
            lines.addAll(wrapped(
                    nodes.size() == nodesInHeading.size() ? message : message + " (" + listed(nodes, details) + ")"));
        });
        return lines;
    }

    private static String listed(List<String> nodes, boolean details) {
        return details ? String.join(", ", nodes) : Text.some(nodes);
    }

    private static long count(List<Cause> causes, Severity severity) {
        return causes.stream().filter(cause -> cause.severity() == severity).count();
    }

    private static List<String> wrapped(String text) {
        return LINE.matcher(Text.oneLine(text))
                .results()
                .map(line -> (line.start() == 0 ? INDENT : CONTINUED) + line.group())
                .toList();
    }
}
