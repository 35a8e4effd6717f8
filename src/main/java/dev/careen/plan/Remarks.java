package dev.careen.plan;

import dev.careen.cluster.model.Ref;
import java.util.stream.Stream;

/** Things worth knowing that are no danger in themselves. */
final class Remarks implements Check {
    @Override
    public Stream<Finding> inspect(Batch batch) {
        Stream<Finding> held = batch.nodes().stream()
                .filter(node -> !node.heldBy().isEmpty())
                .map(node -> Code.NODE_HELD.about(
                        node,
                        new Ref("Maintenance", "", node.heldBy()),
                        "Maintenance " + node.heldBy() + " already holds " + node.name() + ".",
                        "No other maintenance can take it until it is released."));
        return Stream.concat(held, batch.moves().stream().flatMap(Remarks::about));
    }

    private static Stream<Finding> about(Move move) {
        if (Scene.awaitsCompletion(move.pod())) {
            return Stream.of(move.finding(
                    Code.AWAITS_COMPLETION,
                    move.pod().ref() + " is left to finish.",
                    "Choose a timeout that is long enough for it."));
        }
        if (move.surge().requested() && !move.surge().obstacle().isEmpty()) {
            return Stream.of(move.finding(
                    Code.SURGE_NOT_POSSIBLE,
                    move.pod().ref() + " cannot surge: " + move.surge().obstacle() + ".",
                    "It is evicted in the ordinary way, so its other findings stand."));
        }
        return Stream.empty();
    }
}
