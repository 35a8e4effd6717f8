package dev.careen.plan.simulation;

import static java.util.Comparator.comparingInt;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import dev.careen.drain.scheduler.SchedulingResult;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Move;
import dev.careen.plan.simulation.ArrivalOrders.Tried;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The outcome of a drain in which the order of arrival may matter. Where only some orders do harm, the workloads at risk are
 * given turns to leave before the others.
 */
final class TightFit {
    /** Harm that is at least this likely is reported as the outcome. */
    private static final double LIKELY = 0.6;

    /** Each turn adds a grace period to the drain. */
    private static final int MOST_TURNS = 5;

    /** Among equals, the one shown has the most pods that may return to a drained node, since that too depends on the order. */
    private static final Comparator<Tried> MILDEST_FIRST = comparingInt(
                    (Tried trial) -> trial.harmed().size())
            .thenComparingLong(trial -> -trial.outcome().results().values().stream()
                    .filter(SchedulingResult::mayReturn)
                    .count());

    private final ArrivalOrders orders;
    private final SimulatedDrain drain;
    private final Set<BatchOutcome.Involved> involved = new HashSet<>();

    TightFit(ArrivalOrders orders) {
        this.orders = orders;
        this.drain = orders.drain();
    }

    BatchOutcome outcome() {
        List<Tried> trials = tryWith(List.of());
        boolean mixed = trials.stream().anyMatch(Tried::isHarmless) && !ArrivalOrders.areHarmless(trials);
        // With fewer trials, one of several orders might look harmless by chance.
        return (mixed && trials.size() >= ArrivalOrders.RANDOM_TRIALS
                        ? inTurns(trials)
                        : Optional.<BatchOutcome>empty())
                .orElseGet(() -> representative(trials, List.of()))
                .involving(involved);
    }

    private List<Tried> tryWith(List<String> turns) {
        List<Tried> trials = orders.tryWith(turns);
        trials.forEach(trial -> involved.addAll(trial.outcome().involved()));
        return trials;
    }

    /**
     * Gives the next turn to the workload that is harmed most often, until none is. Failing that, the fewest turns that make
     * every random order harmless are still worth taking, and the harm that remains is reported as possible.
     */
    private Optional<BatchOutcome> inTurns(List<Tried> unordered) {
        List<String> first = new ArrayList<>();
        List<Tried> trials = unordered;
        Optional<BatchOutcome> nearlySafe = Optional.empty();
        while (first.size() < MOST_TURNS) {
            Optional<String> next = mostHarmed(trials, first);
            if (next.isEmpty()) {
                break;
            }
            first.add(next.get());
            trials = tryWith(first);
            if (trials.stream().allMatch(TightFit::goesWell)) {
                return Optional.of(representative(trials, first));
            }
            if (nearlySafe.isEmpty() && goWellAtRandom(trials) && !goWellAtRandom(unordered)) {
                nearlySafe = Optional.of(representative(trials, first));
            }
        }
        return nearlySafe;
    }

    private static boolean goWellAtRandom(List<Tried> trials) {
        return trials.stream().limit(ArrivalOrders.RANDOM_TRIALS).allMatch(TightFit::goesWell);
    }

    private static boolean goesWell(Tried trial) {
        return trial.isHarmless() && trial.outcome().budgetSpent().isEmpty();
    }

    /** Of the workloads without a turn. Where only those with one are harmed, no further turn can help. */
    private Optional<String> mostHarmed(List<Tried> trials, List<String> first) {
        Map<String, Long> harm = new LinkedHashMap<>();
        for (Move move : drain.moves()) {
            String workload = drain.workloadOf(move.pod());
            long times = trials.stream()
                    .filter(trial -> trial.harmed().contains(move.key()))
                    .count();
            if (times > 0 && !first.contains(workload)) {
                harm.merge(workload, times, Long::sum);
            }
        }
        return harm.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }

    /** {@code first} are the workloads that had turns in these trials. */
    private BatchOutcome representative(List<Tried> trials, List<String> first) {
        List<Tried> harmful = trials.stream().filter(not(Tried::isHarmless)).toList();
        Tried mildest = Collections.min(harmful.size() >= LIKELY * trials.size() ? harmful : trials, MILDEST_FIRST);
        Set<String> possible = harmful.stream()
                .map(Tried::harmed)
                .filter(pods -> pods.size() > mildest.harmed().size())
                .flatMap(Set::stream)
                .filter(not(mildest.harmed()::contains))
                .collect(toCollection(HashSet::new));
        if (drain.moves().size() > Batch.MOST_PODS_IN_EVERY_ORDER) {
            // So few orders were tried that a pod which came to no harm in them may still have been lucky.
            drain.moves().stream()
                    .filter(move -> !mildest.harmed().contains(move.key()) && orders.isUnproven(move))
                    .forEach(move -> possible.add(move.key()));
        }
        Map<String, Integer> turns = drain.moves().stream()
                .filter(move -> first.contains(drain.workloadOf(move.pod())))
                .collect(toMap(Move::key, move -> first.indexOf(drain.workloadOf(move.pod())) + 1));
        BatchOutcome shown = mildest.outcome();
        return new BatchOutcome(
                shown.results(),
                shown.budgetSpent(),
                shown.after(),
                BatchOutcome.Fit.TIGHT,
                possible,
                turns,
                shown.involved());
    }
}
