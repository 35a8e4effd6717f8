package dev.careen.plan.simulation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.careen.drain.rules.Replacement;
import dev.careen.drain.scheduler.Arrivals;
import dev.careen.drain.scheduler.SchedulingResult;
import dev.careen.drain.scheduler.SurePlacement;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.node.Taint;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Parts the moves of a batch. On a cluster with room most are sure to end well and to hold up no other, so only the rest
 * need a {@link Trial}.
 */
final class SureMoves {

    private final SurePlacement placement;
    private final List<Move> sure = new ArrayList<>();
    private final List<Move> others = new ArrayList<>();

    SureMoves(List<Move> moves, Arrivals arrivals, SurePlacement placement) {
        this.placement = placement;
        moves.forEach(move -> (isSure(move) ? sure : others).add(move));
        if (others.isEmpty()) {
            return;
        }
        boolean inseparable = others.stream()
                .flatMap(move -> move.arrival().stream())
                .anyMatch(next -> arrivals.areAlike() || mayReturn(next));
        // A pod that does not come back holds up those of its workload and of its budget.
        Set<Ref> tied = others.stream()
                .filter(move -> move.pod().isActive())
                .flatMap(SureMoves::ties)
                .collect(toSet());
        sure.removeIf(move -> inseparable || ties(move).anyMatch(tied::contains));
        Set<String> kept = sure.stream().map(Move::key).collect(toSet());
        others.clear();
        moves.stream().filter(move -> !kept.contains(move.key())).forEach(others::add);
    }

    /** A tight outcome is without the sure moves, since all of them are then tried again. */
    BatchOutcome outcome(Snapshot before, List<Pod> pending, Function<List<Move>, BatchOutcome> trial) {
        BatchOutcome tried = others.isEmpty() && pending.isEmpty()
                ? new BatchOutcome(Map.of(), Set.of(), () -> before, BatchOutcome.Fit.ONLY_MOVED)
                : trial.apply(others);
        if (sure.isEmpty() || tried.fit() == BatchOutcome.Fit.TIGHT) {
            return tried;
        }
        for (Move move : others) {
            move.arrival()
                    .ifPresent(next -> placement.note(
                            next.pod(), tried.resultOf(move.pod()).node()));
        }
        for (Pod pod : pending) {
            tried.after().get().of(Pod.KIND).find(pod.meta().key()).ifPresent(now -> placement.note(pod, now.node()));
        }
        Map<String, SchedulingResult> results = new HashMap<>(tried.results());
        sure.forEach(move -> results.put(move.key(), placement.place(replacementOf(move))));
        return new BatchOutcome(
                        results, tried.budgetSpent(), () -> landed(tried.after().get(), results), tried.fit())
                .involving(tried.involved());
    }

    private Snapshot landed(Snapshot before, Map<String, SchedulingResult> results) {
        List<Pod> landed = new ArrayList<>();
        for (Move move : sure) {
            landed.add(Trial.landed(
                    replacementOf(move),
                    requireNonNull(results.get(move.key())),
                    move.pod().isReady()));
        }
        return before.with(before.of(Pod.KIND).withAll(landed));
    }

    private boolean isSure(Move move) {
        Replacement next = move.arrival().orElse(null);
        return next != null && onlyMoves(move.pod(), next) && placement.isSure(next.pod());
    }

    /** Whether the rules and checks of other pods take the replacement as they take the old pod, which they still see. */
    private static boolean onlyMoves(Pod old, Replacement next) {
        return old.status().failure() == null
                && next.pinnedTo().isEmpty()
                && next.pod().meta().labels().equals(old.meta().labels());
    }

    /** Whether the room on the drained nodes, which depends on all that leave, may matter to it. */
    private static boolean mayReturn(Replacement next) {
        return next.pod().spec().placement().tolerates(Taint.CORDON);
    }

    private static Stream<Ref> ties(Move move) {
        return Stream.concat(
                Stream.of(move.subject()), move.pdb().budgets().stream().map(PodDisruptionBudget::ref));
    }

    private static Pod replacementOf(Move move) {
        return move.replacement().orElseThrow().pod();
    }
}
