package dev.careen.plan.simulation;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.rules.DrainContext;
import dev.careen.plan.rules.Replacement;
import dev.careen.plan.scheduler.Scheduler;
import dev.careen.plan.scheduler.SchedulingResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How the drain of one batch ends. Pods are named by their keys.
 *
 * @param results where each replacement went, by the old pod
 * @param budgetSpent the pods whose budget has no room left for them
 * @param orderDependent the pods that come to no harm here, but do in another order of arrival
 * @param tight whether the outcome rests on the scheduler's scores
 */
record BatchOutcome(
        Map<String, SchedulingResult> results,
        Set<String> budgetSpent,
        Snapshot after,
        Set<String> orderDependent,
        boolean tight) {
    private static final int MOST_TRIALS = 48;

    /** Enough to be sure, once all of them have done harm. */
    private static final int FEW_TRIALS = 10;

    /** Pods times nodes, over all trials. */
    private static final long MOST_WORK = 100_000;

    /** Harm that is at least this likely is reported as the outcome. */
    private static final double LIKELY = 0.6;

    /** Nobody controls the order in which pods reach the scheduler, so where that may matter, many orders are tried. */
    static BatchOutcome of(DrainContext context, Scheduler scheduler, List<Departure> departures, List<Pod> pending) {
        BatchOutcome quick = new Trial(context, scheduler, departures, pending, null).run();
        List<Pod> replacements = departures.stream()
                .flatMap(each -> Stream.ofNullable(each.replacement()))
                .map(Replacement::pod)
                .toList();
        List<Pod> arrivals =
                Stream.concat(replacements.stream(), pending.stream()).toList();
        boolean allAlike = arrivals.stream()
                                .map(pod -> pod.owner().orElse(null))
                                .distinct()
                                .count()
                        <= 1
                && arrivals.stream().noneMatch(pod -> pod.spec().placement().dependsOnPods());
        if (allAlike
                || replacements.stream()
                        .allMatch(pod ->
                                scheduler.isSureOfANode(pod, quick.resultOf(pod), arrivals, context.cluster()))) {
            return quick;
        }
        long most = Math.max(
                2,
                Math.min(
                        MOST_TRIALS,
                        MOST_WORK
                                / ((long) arrivals.size()
                                        * context.cluster().of(Node.KIND).size())));
        // The seed is fixed, so that the same cluster always gives the same plan.
        var dice = new Random(1);
        Map<BatchOutcome, Set<String>> harm = new IdentityHashMap<>();
        List<BatchOutcome> trials = new ArrayList<>();
        while (trials.size() < most
                && (trials.size() < FEW_TRIALS || harm.values().stream().anyMatch(Set::isEmpty))) {
            BatchOutcome trial = new Trial(context, scheduler, departures, pending, dice).run();
            trials.add(trial);
            harm.put(trial, trial.harmed(replacements));
        }
        return representative(trials, trial -> requireNonNull(harm.get(trial)));
    }

    private static BatchOutcome representative(List<BatchOutcome> trials, Function<BatchOutcome, Set<String>> harm) {
        List<BatchOutcome> harmful =
                trials.stream().filter(trial -> !harm.apply(trial).isEmpty()).toList();
        BatchOutcome mildest = Collections.min(
                harmful.size() >= LIKELY * trials.size() ? harmful : trials,
                comparingInt(trial -> harm.apply(trial).size()));
        Set<String> certain = harm.apply(mildest);
        Set<String> possible = harmful.stream()
                .map(harm)
                .filter(pods -> pods.size() > certain.size())
                .flatMap(Set::stream)
                .filter(not(certain::contains))
                .collect(toSet());
        return new BatchOutcome(mildest.results, mildest.budgetSpent, mildest.after, possible, true);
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
