package dev.careen.maintenance.step;

import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.maintenance.model.DrainSettings;
import dev.careen.maintenance.model.EvictionAttempt;
import dev.careen.maintenance.model.Maintenance;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * Everything that one pass may look at.
 *
 * @param cluster also the planner's snapshot, where the preconditions are met
 * @param evictions the latest attempt at each pod, by UID
 */
public record PassInput(
        Maintenance maintenance,
        Snapshot cluster,
        ViewState view,
        DrainPreconditions preconditions,
        Map<String, EvictionAttempt> evictions,
        ActionResults results,
        DrainSettings settings,
        Instant now) {
    public enum ViewState {
        CURRENT,
        /** A watch is down, but not yet for long. */
        LAGGING,
        STALE
    }

    /** Whether a node that the snapshot lacks is really gone. */
    boolean seesNodes() {
        return view != ViewState.STALE && cluster.of(Node.KIND).isKnown();
    }

    Optional<Node> node(String name) {
        return cluster.of(Node.KIND).find(name);
    }

    Optional<EvictionAttempt> attemptAt(Pod pod) {
        return Optional.ofNullable(evictions.get(pod.uid()));
    }

    boolean isEvictionUnderWay(Pod pod) {
        return attemptAt(pod).filter(attempt -> attempt.isUnderWay(now)).isPresent();
    }

    boolean isDue(Action action) {
        return results.isDue(action, now);
    }
}
