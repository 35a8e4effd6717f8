package dev.careen.plan;

import static java.util.stream.Collectors.toSet;

import dev.careen.cluster.model.Meta;
import dev.careen.cluster.model.Owner;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.view.Snapshot;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * How a workload stood before its pods began to leave a node.
 *
 * @param pods how many it had on the node
 * @param ready how many were Ready, in all; likewise {@code available}
 * @param surges whether the plan counts on surge for it
 * @param mayReturn whether a replacement could land on the same node
 * @param strandedBy why the plan expects a replacement not to run
 */
public record Baseline(
        String namespace,
        Owner owner,
        int pods,
        int ready,
        int available,
        boolean surges,
        boolean mayReturn,
        List<Code> strandedBy) {

    static Baseline of(Replicas replicas, List<Pod> onNode, Plan plan, Instant now) {
        Set<String> keys = onNode.stream().map(pod -> pod.meta().key()).collect(toSet());
        List<Plan.PodPlan> planned = plan.nodes().stream()
                .flatMap(node -> node.pods().stream())
                .filter(pod -> keys.contains(Meta.key(pod.namespace(), pod.name())))
                .toList();
        return new Baseline(
                replicas.namespace(),
                replicas.owner(),
                onNode.size(),
                (int) replicas.pods().filter(Pod::isReady).count(),
                (int) replicas.pods()
                        .filter(pod -> replicas.isAvailable(pod, now) && !Scene.awaitsCompletion(pod))
                        .count(),
                planned.stream().anyMatch(pod -> pod.action() == Plan.Action.SURGE),
                plan.findings().stream()
                        .anyMatch(finding ->
                                finding.code() == Code.RETURNS_TO_NODE && !Collections.disjoint(finding.pods(), keys)),
                planned.stream()
                        .flatMap(pod -> pod.strandedBy().stream())
                        .distinct()
                        .toList());
    }

    public Replicas replicas(Snapshot cluster) {
        return Replicas.of(namespace, owner, cluster);
    }

    /** Whether the caller accepted the finding that says that its replacements cannot run, and it has come true. */
    boolean isExcused(Set<Code> accepted, Snapshot cluster) {
        if (strandedBy.stream().anyMatch(code -> code != Code.NO_PLACE && accepted.contains(code))) {
            return true;
        }
        if (!strandedBy.contains(Code.NO_PLACE) || !accepted.contains(Code.NO_PLACE)) {
            return false;
        }
        List<Pod> pending = replicas(cluster)
                .pods()
                .filter(pod -> pod.isActive() && pod.status().phase().equals("Pending"))
                .toList();
        return !pending.isEmpty()
                && pending.stream()
                        .noneMatch(pod -> pod.status().unschedulable().isEmpty());
    }
}
