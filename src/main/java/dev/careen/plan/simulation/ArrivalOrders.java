package dev.careen.plan.simulation;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.careen.drain.rules.Replacement;
import dev.careen.drain.scheduler.Arrivals;
import dev.careen.drain.scheduler.Scheduler;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Move;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Tries a drain in many orders of arrival. How many depends on the pods that leave, and not on the cluster's size.
 *
 * @param proven the replacements that are known to fit in any order
 */
record ArrivalOrders(
        SimulatedDrain drain, Scheduler scheduler, List<Pod> pending, Arrivals arrivals, Predicate<Pod> proven) {

    static final int RANDOM_TRIALS = 48;

    /** So many are tried side by side, and their results decide whether more are needed. */
    private static final int TRIALS_AT_ONCE = 12;

    /** The random orders can all miss a harm that one drain in twenty would do, so more are tried after a near miss. */
    private static final int MOST_TRIALS = 240;

    /** {@code harmed} has the keys of the pods whose replacement finds no place, or preempts. */
    record Tried(BatchOutcome outcome, Set<String> harmed) {

        boolean isHarmless() {
            return harmed.isEmpty();
        }
    }

    /**
     * The random orders come first. In any further ones, a workload that was nearly harmed arrives last. Turns are worth
     * having only if they prevent all harm, so with turns the trials end once one does harm.
     */
    List<Tried> tryWith(List<String> turns) {
        int affordable = Math.max(
                2,
                RANDOM_TRIALS
                        * Batch.MOST_PODS_IN_EVERY_ORDER
                        / Math.max(1, drain.moves().size()));
        List<Tried> trials = new ArrayList<>();
        do {
            trials.addAll(next(trials.size(), Math.min(RANDOM_TRIALS, affordable), turns, List.of(Set.of())));
        } while (trials.size() < Math.min(RANDOM_TRIALS, affordable)
                && (turns.isEmpty() ? trials.stream().anyMatch(Tried::isHarmless) : areHarmless(trials)));
        List<Set<String>> atRisk = areHarmless(trials) ? nearlyHarmed(trials) : List.of();
        while (!atRisk.isEmpty() && trials.size() < Math.min(MOST_TRIALS, affordable) && areHarmless(trials)) {
            trials.addAll(next(trials.size(), Math.min(MOST_TRIALS, affordable), turns, atRisk));
        }
        return trials;
    }

    static boolean areHarmless(List<Tried> trials) {
        return trials.stream().allMatch(Tried::isHarmless);
    }

    /** Whether it has a replacement that is not proved to fit in any order. */
    boolean isUnproven(Move move) {
        Snapshot cluster = drain.context().cluster();
        return move.arrival()
                .filter(next -> !proven.test(next.pod())
                        && scheduler
                                .placeSurely(next, arrivals, cluster.without(Pod.KIND, move.key()))
                                .isEmpty())
                .isPresent();
    }

    /** A trial's number decides its order, so the same cluster always gives the same plan. */
    private List<Tried> next(int done, int most, List<String> turns, List<Set<String>> late) {
        return IntStream.range(done, Math.min(most, done + TRIALS_AT_ONCE))
                .parallel()
                .mapToObj(number -> trial(
                        turns,
                        new Trial.Chance(
                                new Random(new SplittableRandom(number).nextLong()), late.get(number % late.size()))))
                .toList();
    }

    private Tried trial(List<String> turns, Trial.Chance chance) {
        BatchOutcome outcome = new Trial(drain, scheduler.forAnotherThread(), pending, arrivals, turns, chance).run();
        Set<String> harmed = drain.moves().stream()
                .flatMap(move -> move.arrival().stream())
                .map(Replacement::pod)
                .filter(pod -> !outcome.resultOf(pod).isPlaced(pod)
                        || !outcome.resultOf(pod).victims().isEmpty())
                .map(pod -> pod.meta().key())
                .collect(toSet());
        return new Tried(outcome, harmed);
    }

    /** For each workload, the keys of the unproven pods that were down to their last node in some trial. */
    private List<Set<String>> nearlyHarmed(List<Tried> trials) {
        return List.copyOf(drain.moves().stream()
                .filter(move -> trials.stream()
                        .anyMatch(trial -> trial.outcome().resultOf(move.pod()).choices() == 1))
                .filter(this::isUnproven)
                .collect(groupingBy(
                        move -> drain.workloadOf(move.pod()), LinkedHashMap::new, mapping(Move::key, toSet())))
                .values());
    }
}
