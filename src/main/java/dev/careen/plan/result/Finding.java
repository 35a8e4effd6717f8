package dev.careen.plan.result;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import dev.careen.kube.meta.Ref;
import dev.careen.util.Text;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Something that a drain would run into, or break. */
public record Finding(
        FindingCode code,
        Severity severity,
        String node,
        Ref subject,
        String message,
        String remedy,

        @Schema(description = "The leaving pods that it concerns, as namespace/name")
        List<String> pods) {

    public boolean blocks() {
        return severity == Severity.BLOCKER;
    }

    public Finding asWarning() {
        return new Finding(code, Severity.WARNING, node, subject, message, remedy, pods);
    }

    /** The drain deals with it, in the way that the sentence says. */
    public Finding handled(String how) {
        return new Finding(code, Severity.INFO, node, subject, message, how, pods);
    }

    public Finding under(Set<FindingCode> accepted) {
        return accepted.contains(code) ? new Finding(code, Severity.INFO, node, subject, message, remedy, pods) : this;
    }

    /** Folds findings that differ only in their pod into one, and puts the worst first. */
    public static List<Finding> fold(Stream<Finding> findings) {
        Map<List<Object>, List<Finding>> alike =
                findings.collect(groupingBy(Finding::likeness, LinkedHashMap::new, Collectors.toList()));
        return alike.values().stream()
                .map(Finding::folded)
                .sorted(comparing(Finding::severity)
                        .thenComparing(Finding::node)
                        .thenComparing(Finding::code))
                .toList();
    }

    private List<Object> likeness() {
        return List.of(code, severity, node, subject, remedy);
    }

    private static Finding folded(List<Finding> alike) {
        Finding first = alike.get(0);
        List<String> pods =
                alike.stream().flatMap(each -> each.pods.stream()).distinct().toList();
        int others = pods.size() - first.pods.size();
        boolean namesItsPod = others > 0 && first.message.contains(first.pods.get(0));
        String message = namesItsPod
                ? first.message + " The same holds for " + Text.count(others, "more pod") + "."
                : first.message;
        return new Finding(first.code, first.severity, first.node, first.subject, message, first.remedy, pods);
    }
}
