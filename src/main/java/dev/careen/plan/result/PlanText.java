package dev.careen.plan.result;

import dev.careen.kube.meta.ObjectMeta;
import dev.careen.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A plan for the terminal. */
public final class PlanText {
    private static final int WIDTH = 100;
    private static final String INDENT = "    ";

    private PlanText() {}

    public static String of(Plan plan) {
        List<String> lines = new ArrayList<>();
        lines.add(plan.verdict() + ": " + Text.count(count(plan, Severity.BLOCKER), "blocker") + ", "
                + Text.count(count(plan, Severity.WARNING), "warning"));
        for (Finding finding : plan.findings()) {
            lines.add("");
            lines.add(Text.oneLine(finding.severity() + " " + finding.code() + " on " + finding.node()));
            lines.addAll(wrapped(finding.message()));
            lines.addAll(wrapped("=> " + finding.remedy()));
        }
        for (Plan.NodePlan node : plan.nodes()) {
            lines.add("");
            lines.add(node.name()
                    + (plan.nodes().size() > 1 ? " (batch " + node.batch() + ")" : "")
                    + (node.pods().isEmpty() ? " has no pods" : ""));
            int width = node.pods().stream()
                    .mapToInt(pod -> keyOf(pod).length())
                    .max()
                    .orElse(1);
            for (Plan.PodPlan pod : node.pods()) {
                String destination = pod.destination() == null
                        ? ""
                        : " ".repeat(width - keyOf(pod).length()) + "  -> " + pod.destination();
                lines.add(INDENT + "%-5s  %s%s".formatted(pod.action(), keyOf(pod), destination));
            }
        }
        return String.join("\n", lines) + "\n";
    }

    private static String keyOf(Plan.PodPlan pod) {
        return ObjectMeta.key(pod.namespace(), pod.name());
    }

    private static long count(Plan plan, Severity severity) {
        return plan.findings().stream()
                .filter(finding -> finding.severity() == severity)
                .count();
    }

    private static List<String> wrapped(String text) {
        return Pattern.compile("\\S.{0," + (WIDTH - INDENT.length() - 1) + "}(?= |$)|\\S+")
                .matcher(Text.oneLine(text))
                .results()
                .map(line -> INDENT + line.group())
                .toList();
    }
}
