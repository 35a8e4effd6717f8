package dev.careen.plan.scheduler;

import static java.util.stream.Collectors.groupingBy;

import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodAffinityTerm;
import dev.careen.kube.model.pod.SchedulingConstraints;
import dev.careen.plan.scheduler.resources.NodeResources;
import dev.careen.plan.scheduler.resources.ResourceRequests;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** The pods that reach the scheduler during one batch, in an order that nobody controls. */
public final class Arrivals {
    private final List<Pod> pods;
    private final ResourceRequests largest;
    private final boolean alike;
    private final Map<Map<String, String>, List<Pod>> byLabels;
    private final Map<List<Object>, OptionalInt> rivals = new HashMap<>();

    public Arrivals(List<Pod> pods) {
        this.pods = pods;
        this.largest = pods.stream().map(ResourceRequests::of).reduce(ResourceRequests.NONE, ResourceRequests::max);
        this.byLabels = pods.stream().collect(groupingBy(pod -> pod.meta().labels()));
        this.alike = pods.stream()
                .allMatch(pod -> pod.spec().equals(pods.get(0).spec())
                        && !pod.spec().placement().dependsOnPods());
    }

    public int size() {
        return pods.size();
    }

    /** Pods that are all alike fare the same in any order. */
    public boolean areAlike() {
        return alike;
    }

    /** How many of them this node holds at the least, given that it holds one. */
    long leastHeldBy(NodeResources node) {
        return Math.max(1, node.copiesOf(largest));
    }

    /** How many of them could each close a whole node to this pod. Empty if one could close more, such as a zone. */
    OptionalInt rivalsOf(Pod pod) {
        SchedulingConstraints rules = pod.spec().placement();
        if (!pod.claims().isEmpty() || !rules.hostPorts().isEmpty()) {
            return countRivals(pod).stream().map(count -> count + pods.size()).findFirst();
        }
        return rivals.computeIfAbsent(List.of(pod.meta().labels(), rules), any -> countRivals(pod));
    }

    private OptionalInt countRivals(Pod pod) {
        SchedulingConstraints rules = pod.spec().placement();
        int count = 0;
        for (List<Pod> group : byLabels.values()) {
            Map<String, String> labels = group.get(0).meta().labels();
            boolean siblings = labels.equals(pod.meta().labels());
            if (rules.affinity().stream().anyMatch(term -> term.pods().matches(labels))
                    || (!siblings
                            && rules.spread().stream()
                                    .anyMatch(spread -> spread.pods().matches(labels)))) {
                return OptionalInt.empty();
            }
            List<PodAffinityTerm> apart = Stream.concat(
                            rules.antiAffinity().stream()
                                    .filter(term -> term.pods().matches(labels)),
                            group.get(0).spec().placement().antiAffinity().stream()
                                    .filter(term ->
                                            term.pods().matches(pod.meta().labels())))
                    .toList();
            int others = group.size() - (siblings ? 1 : 0);
            if (others > 0
                    && apart.stream().anyMatch(term -> !term.topologyKey().equals(Node.HOSTNAME))) {
                return OptionalInt.empty();
            }
            count += apart.isEmpty() ? 0 : others;
        }
        return OptionalInt.of(count);
    }
}
