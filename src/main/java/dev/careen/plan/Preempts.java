package dev.careen.plan;

import dev.careen.cluster.Text;
import dev.careen.cluster.model.Pod;
import java.util.List;
import java.util.stream.Stream;

/** The replacement makes room by deleting pods on a node that nobody meant to touch. */
final class Preempts implements Check.OfMove {
    @Override
    public Stream<Finding> inspect(Move move, Batch batch) {
        List<Pod> victims = move.landing().victims();
        if (victims.isEmpty()) {
            return Stream.empty();
        }
        String names =
                Text.some(victims.stream().map(victim -> victim.meta().key()).toList());
        boolean pastBudget = victims.stream().anyMatch(victim -> Preemption.isProtected(victim, batch.cluster()));
        return Stream.of(move.finding(
                Code.PREEMPTS,
                "The replacement of %s fits only by preempting %s on %s%s."
                        .formatted(
                                move.pod().ref(),
                                names,
                                move.landing().node(),
                                pastBudget ? ", past a disruption budget" : ""),
                "Add or free a node first, unless " + names + " may be stopped."));
    }
}
