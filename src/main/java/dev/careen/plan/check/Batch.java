package dev.careen.plan.check;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.EmptyDirs;
import dev.careen.drain.rules.Outage;
import dev.careen.drain.rules.Pacing;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Nodes that are out together, and what becomes of their pods.
 *
 * @param orderDependent the pods that come to harm in some orders of arrival and not in others
 */
public record Batch(
        List<Node> nodes,
        DrainOptions options,
        DrainContext context,
        List<Move> moves,
        List<Outage> outages,
        Set<String> orderDependent) {
    /** With more pods than this, fewer orders of arrival are tried, and each pod that is not proved to fit is order-dependent. */
    public static final int MOST_PODS_IN_EVERY_ORDER = 500;

    /** Bounds the work on a cluster with a long queue of Pending pods. */
    public static final int MOST_PENDING = 100;

    public Snapshot cluster() {
        return context.cluster();
    }

    public Stream<Move> evicted() {
        return moves.stream().filter(Move::isEvicted);
    }

    /** Empty for a pod that stays on its node. */
    public Optional<Move> moveOf(Pod pod) {
        return moves.stream().filter(move -> move.pod().uid().equals(pod.uid())).findFirst();
    }

    /** Downgrades a finding about an outage that pacing or surge prevents. */
    public Finding unlessPrevented(Outage outage, Finding finding) {
        List<Move> backends =
                moves.stream().filter(move -> outage.involves(move.pod())).toList();
        if (backends.stream().allMatch(move -> move.refusals().isEmpty())
                && backends.stream()
                        .anyMatch(
                                move -> !move.scheduled().node().isEmpty() && outage.isPacedBy(move.pod(), context))) {
            return finding.handled("The drain keeps one replica until a replacement is Ready.");
        }
        return backends.stream()
                .filter(move -> move.surges() || move.surge().isPossible())
                .findFirst()
                .map(move -> move.unlessSurged(finding))
                .orElse(finding);
    }

    /** What can be done about the loss of this backend. */
    public String remedyForLosing(Pod backend, String addReplica) {
        Move move = moveOf(backend).orElse(null);
        if (move == null) {
            return "It stops with its node. Make sure that one on another node is Ready first.";
        }
        boolean hasData = !EmptyDirs.withData(backend).isEmpty()
                || Pacing.exclusiveClaim(backend.namespace(), backend.claims(), cluster())
                        .isPresent();
        return hasData
                ? "A second replica would not have its data, so choose a time when the gap does no harm."
                : addReplica + ".";
    }
}
