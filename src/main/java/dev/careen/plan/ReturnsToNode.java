package dev.careen.plan;

import dev.careen.cluster.model.Taint;
import java.util.stream.Stream;

/** A cordon does not stop a pod that names the node or tolerates it. */
final class ReturnsToNode implements Check.OfMove {
    @Override
    public Stream<Finding> inspect(Move move, Batch batch) {
        Landing landing = move.landing();
        if (!landing.mayReturn()) {
            return Stream.empty();
        }
        if (move.replacement().filter(next -> !next.pinnedTo().isEmpty()).isPresent()) {
            return Stream.of(move.finding(
                    Code.RETURNS_TO_NODE,
                    move.subject() + " would come straight back: " + landing.why() + ".",
                    "Remove nodeName from its template."));
        }
        String remedy = "Narrow its tolerations, so that they do not cover " + Taint.CORDON.key();
        return Stream.of(
                landing.node().isEmpty()
                        ? move.finding(
                                Code.RETURNS_TO_NODE,
                                move.subject() + " tolerates the cordon and has no other place, so it would come back: "
                                        + landing.why() + ".",
                                remedy + ", and make room on another node.")
                        : move.finding(
                                        Code.RETURNS_TO_NODE,
                                        move.subject()
                                                + " tolerates the cordon, so it may land on the drained node again.",
                                        remedy + ".")
                                .asWarning());
    }
}
