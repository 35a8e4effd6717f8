package dev.careen.plan.simulation;

import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.Replacement;
import dev.careen.drain.scheduler.Arrivals;
import dev.careen.drain.scheduler.Scheduler;
import dev.careen.drain.scheduler.SchedulingResult;
import dev.careen.drain.scheduler.SurePlacement;
import dev.careen.drain.scheduler.Vacancies;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * How the drain of one batch ends. Pods are named by their keys.
 *
 * @param results where each replacement went, by the old pod
 * @param budgetSpent the pods whose budget has no room left for them
 * @param orderDependent the pods that come to no harm here, but do in another order of arrival
 * @param turns for the pods that must leave before the others, their workload's place in that order
 */
record BatchOutcome(
        Map<String, SchedulingResult> results,
        Set<String> budgetSpent,
        Supplier<Snapshot> after,
        Fit fit,
        Set<String> orderDependent,
        Map<String, Integer> turns) {

    enum Fit {
        /** Every pod is known to be as it was, but for its node. */
        ONLY_MOVED,
        /** Any order of arrival ends this way. */
        CERTAIN,
        /** It rests on the scheduler's scores. */
        TIGHT
    }

    BatchOutcome(Map<String, SchedulingResult> results, Set<String> budgetSpent, Supplier<Snapshot> after, Fit fit) {
        this(results, budgetSpent, after, fit, Set.of(), Map.of());
    }

    static BatchOutcome of(
            DrainContext context,
            DrainOptions options,
            Scheduler scheduler,
            Vacancies vacancies,
            List<Move> moves,
            List<Pod> pending) {
        List<Replacement> arriving = new ArrayList<>();
        moves.forEach(move -> move.arrival().ifPresent(arriving::add));
        boolean anyReplaced = !arriving.isEmpty();
        pending.forEach(pod -> arriving.add(Replacement.pending(pod)));
        var arrivals = new Arrivals(arriving, context.cluster().of(Node.KIND));
        var placement = new SurePlacement(vacancies, scheduler, arrivals);
        BatchOutcome quick = new SureMoves(moves, arrivals, placement)
                .outcome(
                        context.cluster(),
                        pending,
                        others -> new Trial(
                                        new SimulatedDrain(context, options, others),
                                        scheduler,
                                        pending,
                                        arrivals,
                                        List.of(),
                                        null)
                                .run());
        return quick.fit() == Fit.TIGHT && anyReplaced
                ? new TightFit(
                                new SimulatedDrain(context, options, moves),
                                scheduler,
                                pending,
                                arrivals,
                                placement::isSure)
                        .outcome()
                : quick;
    }

    SchedulingResult resultOf(Pod pod) {
        return results.getOrDefault(pod.meta().key(), SchedulingResult.NONE);
    }
}
