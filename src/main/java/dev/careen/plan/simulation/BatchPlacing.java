package dev.careen.plan.simulation;

import static java.util.Objects.requireNonNull;

import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.Replacement;
import dev.careen.drain.scheduler.Arrivals;
import dev.careen.drain.scheduler.Scheduler;
import dev.careen.drain.scheduler.SurePlacement;
import dev.careen.drain.scheduler.Vacancies;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Changes;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import dev.careen.plan.check.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds how the moves of a batch end: by proof where it can, and else by trying orders of arrival. */
record BatchPlacing(DrainOptions options, Scheduler scheduler, Vacancies vacancies) implements BatchSimulation.Placing {

    @Override
    public BatchOutcome outcome(DrainContext context, List<Move> moves, List<Pod> pending) {
        return outcome(
                context,
                moves,
                pending,
                moves.stream().anyMatch(move -> move.arrival().isPresent()));
    }

    /** In a batch without a replacement, no order of the Pending pods can do harm. */
    private BatchOutcome outcome(DrainContext context, List<Move> moves, List<Pod> pending, boolean anyReplaced) {
        List<Replacement> arriving = new ArrayList<>();
        moves.forEach(move -> move.arrival().ifPresent(arriving::add));
        pending.forEach(pod -> arriving.add(Replacement.pending(pod)));
        var arrivals = new Arrivals(arriving, context.cluster().of(Node.KIND));
        var placement = new SurePlacement(vacancies, scheduler, arrivals);
        Function<List<Move>, SimulatedDrain> drainOf = some -> new SimulatedDrain(context, options, some);
        BatchOutcome quick = new SureMoves(moves, arrivals, placement)
                .outcome(
                        context.cluster(),
                        pending,
                        others ->
                                new Trial(drainOf.apply(others), scheduler, pending, arrivals, List.of(), null).run());
        if (quick.fit() != BatchOutcome.Fit.TIGHT || !anyReplaced) {
            return quick;
        }
        return byContest(context, moves, pending)
                .orElseGet(() -> new TightFit(new ArrivalOrders(
                                drainOf.apply(moves), scheduler, pending, arrivals, placement::isSure))
                        .outcome());
    }

    /** Empty if there is only one, or if one may send a pod into another's pool. */
    private Optional<BatchOutcome> byContest(DrainContext context, List<Move> moves, List<Pod> pending) {
        List<Contest> contests = Contest.among(moves, pending, context);
        if (contests.size() < 2) {
            return Optional.empty();
        }
        List<BatchOutcome> outcomes = new ArrayList<>();
        for (Contest contest : contests) {
            BatchOutcome outcome = outcome(
                    context,
                    moves.stream().filter(move -> contest.includes(move.pod())).toList(),
                    pending.stream().filter(contest::includes).toList(),
                    true);
            if (outcome.involved().contains(BatchOutcome.Involved.REQUEUED)) {
                return Optional.empty();
            }
            outcomes.add(outcome);
        }
        return Optional.of(BatchOutcome.together(outcomes, () -> afterAll(context.cluster(), outcomes)));
    }

    private static Snapshot afterAll(Snapshot before, List<BatchOutcome> outcomes) {
        Table<Pod> pods = before.of(Pod.KIND);
        List<Pod> changed = new ArrayList<>();
        List<Pod> gone = new ArrayList<>();
        for (BatchOutcome outcome : outcomes) {
            Changes.between(pods.all(), outcome.after().get().of(Pod.KIND).all(), (old, now) -> {
                if (now == null) {
                    gone.add(requireNonNull(old));
                } else {
                    changed.add(now);
                }
            });
        }
        return before.with(pods.withoutAll(gone).withAll(changed));
    }
}
