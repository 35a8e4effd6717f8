package dev.careen.plan.simulation;

import static java.util.Comparator.comparingInt;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Move;
import dev.careen.plan.rules.DrainContext;
import dev.careen.plan.scheduler.Arrivals;
import dev.careen.plan.scheduler.Scheduler;
import dev.careen.plan.scheduler.SchedulingResult;
import dev.careen.plan.scheduler.SurePlacement;
import dev.careen.plan.scheduler.Vacancies;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;

/**
 * How the drain of one batch ends. Pods are named by their keys.
 *
 * @param results where each replacement went, by the old pod
 * @param budgetSpent the pods whose budget has no room left for them
 * @param orderDependent the pods that come to no harm here, but do in another order of arrival
 * @param tight whether the outcome rests on the scheduler's scores
 * @param onlyMoved whether every pod is known to be as it was, but for its node
 */
record BatchOutcome(
        Map<String, SchedulingResult> results,
        Set<String> budgetSpent,
        Supplier<Snapshot> after,
        Set<String> orderDependent,
        boolean tight,
        boolean onlyMoved) {
    private static final int MOST_TRIALS = 48;

    /** Enough to be sure, once all of them have done harm. */
    private static final int FEW_TRIALS = 10;

    /** Pods times nodes, over all trials. */
    private static final long MOST_WORK = 100_000;

    /** Harm that is at least this likely is reported as the outcome. */
    private static final double LIKELY = 0.6;

    /** Nobody controls the order in which pods reach the scheduler, so where that may matter, many orders are tried. */
    static BatchOutcome of(
            DrainContext context, Scheduler scheduler, Vacancies vacancies, List<Move> moves, List<Pod> pending) {
        List<Pod> replacements = new ArrayList<>();
        moves.forEach(move -> move.arrival().ifPresent(next -> replacements.add(next.pod())));
        List<Pod> arriving = new ArrayList<>(replacements);
        arriving.addAll(pending);
        var arrivals = new Arrivals(arriving);
        BatchOutcome quick = new SureMoves(moves, arrivals, new SurePlacement(vacancies, scheduler, arrivals))
                .outcome(
                        context.cluster(),
                        others -> new Trial(context, scheduler, Departure.of(others, context), pending, arrivals, null)
                                .run());
        if (!quick.tight() || replacements.isEmpty()) {
            return quick;
        }
        List<Departure> departures = Departure.of(moves, context);
        long most = Math.max(
                2,
                Math.min(
                        MOST_TRIALS,
                        MOST_WORK
                                / ((long) arrivals.size()
                                        * context.cluster().of(Node.KIND).size())));
        // The seed is fixed, so that the same cluster always gives the same plan.
        var dice = new Random(1);
        List<Tried> trials = new ArrayList<>();
        while (trials.size() < most
                && (trials.size() < FEW_TRIALS || trials.stream().anyMatch(Tried::isHarmless))) {
            BatchOutcome trial = new Trial(context, scheduler, departures, pending, arrivals, dice).run();
            trials.add(new Tried(trial, trial.harmed(replacements)));
        }
        return representative(trials);
    }

    private record Tried(BatchOutcome outcome, Set<String> harmed) {
        boolean isHarmless() {
            return harmed.isEmpty();
        }
    }

    private static BatchOutcome representative(List<Tried> trials) {
        List<Tried> harmful = trials.stream().filter(not(Tried::isHarmless)).toList();
        Tried mildest = Collections.min(
                harmful.size() >= LIKELY * trials.size() ? harmful : trials,
                comparingInt(trial -> trial.harmed().size()));
        Set<String> possible = harmful.stream()
                .map(Tried::harmed)
                .filter(pods -> pods.size() > mildest.harmed().size())
                .flatMap(Set::stream)
                .filter(not(mildest.harmed()::contains))
                .collect(toSet());
        BatchOutcome shown = mildest.outcome();
        return new BatchOutcome(shown.results, shown.budgetSpent, shown.after, possible, true, false);
    }

    SchedulingResult resultOf(Pod pod) {
        return results.getOrDefault(pod.meta().key(), SchedulingResult.NONE);
    }

    private Set<String> harmed(List<Pod> replacements) {
        return replacements.stream()
                .filter(pod ->
                        !resultOf(pod).isPlaced(pod) || !resultOf(pod).victims().isEmpty())
                .map(pod -> pod.meta().key())
                .collect(toSet());
    }
}
