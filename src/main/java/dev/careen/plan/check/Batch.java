package dev.careen.plan.check;

import dev.careen.kube.model.node.Node;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.result.Finding;
import dev.careen.plan.rules.DrainContext;
import dev.careen.plan.rules.Outage;
import dev.careen.plan.scheduler.Packing;
import java.util.List;
import java.util.stream.Stream;

/** Nodes that are out together, and what becomes of their pods. */
public record Batch(List<Node> nodes, DrainContext context, List<Move> moves, List<Outage> outages, Packing packing) {
    public Snapshot cluster() {
        return context.cluster();
    }

    public Stream<Move> evicted() {
        return moves.stream().filter(Move::isEvicted);
    }

    public Stream<Move> backendsOf(Outage outage) {
        return moves.stream().filter(move -> outage.involves(move.pod()));
    }

    /** Downgrades a finding about an outage that pacing or surge prevents. */
    public Finding unlessPrevented(Outage outage, Finding finding) {
        if (backendsOf(outage).allMatch(move -> move.refusals().isEmpty())
                && backendsOf(outage)
                        .anyMatch(
                                move -> !move.scheduled().node().isEmpty() && outage.isPacedBy(move.pod(), context))) {
            return finding.handled("The drain keeps one replica until a replacement is Ready.");
        }
        return backendsOf(outage)
                .filter(move -> move.surge().happens())
                .findFirst()
                .map(move -> move.unlessSurged(finding))
                .orElse(finding);
    }
}
