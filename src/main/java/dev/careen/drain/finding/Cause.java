package dev.careen.drain.finding;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import dev.careen.kube.meta.Ref;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Findings that have one cause, however many nodes or batches show it. */
public record Cause(List<Finding> findings, List<String> nodes) {

    /** Worst first: by severity, then by code, and within a code by the number of nodes. */
    public static List<Cause> among(Collection<Finding> findings) {
        Map<List<Object>, List<Finding>> alike = findings.stream()
                .collect(groupingBy(
                        finding ->
                                List.<Object>of(finding.severity(), finding.code(), about(finding), finding.remedy()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return alike.values().stream()
                .map(Cause::of)
                .sorted(comparing(Cause::severity)
                        .thenComparing(Cause::code)
                        .thenComparing(cause -> -cause.nodes().size()))
                .toList();
    }

    private static Cause of(List<Finding> findings) {
        Set<String> nodes = new LinkedHashSet<>();
        findings.forEach(finding -> nodes.addAll(finding.nodes()));
        return new Cause(findings, List.copyOf(nodes));
    }

    /**
     * What a finding is about, in words that stay the same when pods move. A finding that is only filed under its node,
     * such as one about a kind that cannot be read, is told apart by its remedy.
     */
    public static String about(Finding finding) {
        Ref subject = finding.subject();
        boolean onlyFiled = subject.kind().equals("Node") && !finding.message().contains(subject.toString());
        return onlyFiled ? finding.remedy() : subject.toString();
    }

    public Severity severity() {
        return findings.get(0).severity();
    }

    public FindingCode code() {
        return findings.get(0).code();
    }

    public String remedy() {
        return findings.get(0).remedy();
    }
}
