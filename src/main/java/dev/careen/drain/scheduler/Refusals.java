package dev.careen.drain.scheduler;

import static java.util.Objects.requireNonNullElse;

import dev.careen.drain.scheduler.filter.Filter;
import dev.careen.drain.scheduler.filter.SuitableNodes;
import dev.careen.kube.model.node.Node;
import dev.careen.util.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts why nodes will not take a pod. */
final class Refusals {

    private static final Map<String, String> SINGULAR =
            Map.of("are", "is", "have", "has", "do", "does", "lack", "lacks");

    private final SuitableNodes suitable;
    private final Map<String, int[]> found = new HashMap<>();

    /** Starts with the nodes that do not suit the pod. */
    Refusals(SuitableNodes suitable) {
        this.suitable = suitable;
    }

    void add(String refusal) {
        add(refusal, 1);
    }

    /** A node that is not {@code open} counts as that. Only those that {@code mayBeClosed} are asked. */
    void add(SuitableNodes.Refused alike, List<Node> mayBeClosed, Filter open) {
        add(alike.why(), alike.nodes().size() - mayBeClosed.size());
        for (Node node : mayBeClosed) {
            add(requireNonNullElse(open.refusal(node), alike.why()));
        }
    }

    private void add(String refusal, int nodes) {
        if (nodes > 0) {
            found.computeIfAbsent(refusal, any -> new int[1])[0] += nodes;
        }
    }

    /** "3 nodes lack cpu, 1 is cordoned", the most common first. */
    String explain() {
        Map<String, Integer> counts = new HashMap<>(suitable.refusals());
        found.forEach((refusal, nodes) -> counts.merge(refusal, nodes[0], Integer::sum));
        List<String> parts = new ArrayList<>();
        counts.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .forEach(refusal -> {
                    String[] words = refusal.getKey().split(" ", 2);
                    int count = refusal.getValue();
                    String verb = count == 1 ? SINGULAR.getOrDefault(words[0], words[0]) : words[0];
                    parts.add((parts.isEmpty() ? Text.count(count, "node") : Integer.toString(count)) + " " + verb + " "
                            + words[1]);
                });
        return String.join(", ", parts);
    }
}
