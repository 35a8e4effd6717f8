package dev.careen.drain.finding;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Text;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Something that a drain would run into, or break. */
public record Finding(
        FindingCode code,
        Severity severity,
        String node,
        Ref subject,
        String message,
        String remedy,

        @Schema(description = "The leaving pods that it concerns, as namespace/name")
        List<String> pods,

        @Schema(description = "Every node on which it shows; `node` is the first")
        List<String> nodes,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        @Schema(
                description =
                        "True where a plain eviction runs into it, and Careen's own drain would handle it by surge")
        boolean handledBySurge,

        @JsonIgnore @Schema(hidden = true) @Nullable Restriction restriction) {
    /** The right without which a caller could not have learnt the message, and what is said in its place. */
    public record Restriction(String verb, Resource resource, String namespace, String message) {}

    Finding(
            FindingCode code,
            Severity severity,
            String node,
            Ref subject,
            String message,
            String remedy,
            List<String> pods) {
        this(code, severity, node, subject, message, remedy, pods, List.of(node), false, null);
    }

    public Finding restricted(Restriction to) {
        return new Finding(code, severity, node, subject, message, remedy, pods, nodes, handledBySurge, to);
    }

    /** For a reader whose rights are not known, such as whoever reads a maintenance's status. */
    public Finding redacted() {
        return restriction == null
                ? this
                : new Finding(
                        code,
                        severity,
                        node,
                        subject,
                        restriction.message(),
                        remedy,
                        pods,
                        nodes,
                        handledBySurge,
                        null);
    }

    public Finding shownTo(Predicate<Restriction> rights) {
        return restriction == null || rights.test(restriction) ? this : redacted();
    }

    public Finding as(Severity other) {
        return new Finding(code, other, node, subject, message, remedy, pods, nodes, handledBySurge, restriction);
    }

    public Finding saying(String other) {
        return new Finding(code, severity, node, subject, other, remedy, pods, nodes, handledBySurge, restriction);
    }

    public boolean blocks() {
        return severity == Severity.BLOCKER;
    }

    public Finding asWarning() {
        return as(Severity.WARNING);
    }

    /** The drain deals with it, in the way that the sentence says. */
    public Finding handled(String how) {
        return new Finding(code, Severity.INFO, node, subject, message, how, pods, nodes, handledBySurge, restriction);
    }

    /** For a plain eviction's finding that would not arise if the replacement started first. */
    public Finding asHandledBySurge() {
        String both = remedy + " Careen's own drain handles this with surge, which starts the replacement first.";
        return new Finding(code, severity, node, subject, message, both, pods, nodes, true, restriction);
    }

    public Finding under(Set<FindingCode> accepted) {
        return accepted.contains(code) ? accepted() : this;
    }

    /** Accepting a budget's code only means waiting for it, so that stays a warning. */
    public Finding accepted() {
        boolean waits = severity != Severity.INFO
                && (code == FindingCode.BUDGET_NEVER_ALLOWS
                        || code == FindingCode.BUDGET_EXHAUSTED
                        || code == FindingCode.BUDGET_OVERLAP);
        return as(waits ? Severity.WARNING : Severity.INFO);
    }

    /** Folds findings that differ only in their pod or their node into one, and puts the worst first. */
    public static List<Finding> fold(Stream<Finding> findings) {
        Stream<Finding> bySubject =
                fold(findings, each -> List.of(each.code, each.severity, each.subject, each.remedy));
        return fold(bySubject, each -> List.of(each.code, each.severity, each.message))
                .sorted(comparing(Finding::severity)
                        .thenComparing(Finding::node)
                        .thenComparing(Finding::code))
                .toList();
    }

    private static Stream<Finding> fold(Stream<Finding> findings, Function<Finding, List<Object>> likeness) {
        return findings.collect(groupingBy(likeness, LinkedHashMap::new, Collectors.toList())).values().stream()
                .map(Finding::folded);
    }

    private static Finding folded(List<Finding> alike) {
        Finding first = alike.get(0);
        if (alike.size() == 1) {
            return first;
        }
        List<String> pods =
                alike.stream().flatMap(each -> each.pods.stream()).distinct().toList();
        List<String> nodes =
                alike.stream().flatMap(each -> each.nodes.stream()).distinct().toList();
        int others = pods.size() - first.pods.size();
        boolean namesItsPod = others > 0 && !first.pods.isEmpty() && first.message.contains(first.pods.get(0));
        String message = namesItsPod
                ? first.message + " The same holds for " + Text.count(others, "more pod") + "."
                : first.message;
        return new Finding(
                first.code,
                first.severity,
                first.node,
                first.subject,
                message,
                first.remedy,
                pods,
                nodes,
                first.handledBySurge,
                first.restriction);
    }
}
