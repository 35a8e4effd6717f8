package dev.careen.plan;

import dev.careen.cluster.model.Node;
import dev.careen.cluster.view.Snapshot;
import java.util.List;
import java.util.stream.Stream;

/** Nodes that are out together, and what becomes of their pods. */
record Batch(List<Node> nodes, Scene scene, List<Move> moves, List<Outage> outages, Packing packing) {
    Snapshot cluster() {
        return scene.cluster();
    }

    Stream<Move> evicted() {
        return moves.stream().filter(Move::isEvicted);
    }

    Stream<Move> backendsOf(Outage outage) {
        return moves.stream().filter(move -> outage.involves(move.pod()));
    }

    /** Downgrades a finding about an outage that pacing or surge prevents. */
    Finding unlessPrevented(Outage outage, Finding finding) {
        if (backendsOf(outage).allMatch(move -> move.refusals().isEmpty())
                && backendsOf(outage)
                        .anyMatch(move -> !move.landing().node().isEmpty() && outage.isPacedBy(move.pod(), scene))) {
            return finding.handled("The drain keeps one replica until a replacement is Ready.");
        }
        return backendsOf(outage)
                .filter(move -> move.surge().happens())
                .findFirst()
                .map(move -> move.unlessSurged(finding))
                .orElse(finding);
    }
}
