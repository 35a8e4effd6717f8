package dev.careen.plan.simulation;

import dev.careen.drain.scheduler.SchedulingResult;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Supplier;

/**
 * How the drain of one batch ends. Pods are named by their keys.
 *
 * @param results where each replacement went, by the old pod
 * @param budgetSpent the pods whose budget has no room left for them
 * @param orderDependent the pods that come to no harm here, but do in another order of arrival
 * @param turns for the pods that must leave before the others, their workload's place in that order
 * @param involved the other pods that had a part in it, in any order that was tried
 */
record BatchOutcome(
        Map<String, SchedulingResult> results,
        Set<String> budgetSpent,
        Supplier<Snapshot> after,
        Fit fit,
        Set<String> orderDependent,
        Map<String, Integer> turns,
        Set<Involved> involved) {

    enum Fit {
        /** Every pod is known to be as it was, but for its node. */
        ONLY_MOVED,
        /** Any order of arrival ends this way. */
        CERTAIN,
        /** It rests on the scheduler's scores. */
        TIGHT
    }

    enum Involved {
        /** Pods that were waiting for the scheduler arrived too. */
        PENDING,
        /** A replacement waited for pods that are stopping on other nodes. */
        STOPPING,
        /** A pod was preempted, or one that the scheduler had refused got another chance. Either may go to any pool. */
        REQUEUED
    }

    BatchOutcome(Map<String, SchedulingResult> results, Set<String> budgetSpent, Supplier<Snapshot> after, Fit fit) {
        this(results, budgetSpent, after, fit, Set.of(), Map.of(), Set.of());
    }

    /** Of parts of a tight batch that have no pod in common. */
    static BatchOutcome together(List<BatchOutcome> parts, Supplier<Snapshot> after) {
        var all = new BatchOutcome(
                new HashMap<>(), new HashSet<>(), after, Fit.TIGHT, new HashSet<>(), new HashMap<>(), new HashSet<>());
        for (BatchOutcome part : parts) {
            all.results.putAll(part.results);
            all.budgetSpent.addAll(part.budgetSpent);
            all.orderDependent.addAll(part.orderDependent);
            all.turns.putAll(part.turns);
            all.involved.addAll(part.involved);
        }
        return all;
    }

    BatchOutcome involving(Set<Involved> others) {
        return new BatchOutcome(results, budgetSpent, after, fit, orderDependent, turns, others);
    }

    BatchOutcome withAfterUnderWay() {
        ForkJoinTask<Snapshot> building = ForkJoinTask.adapt(after::get).fork();
        return new BatchOutcome(results, budgetSpent, building::join, fit, orderDependent, turns, involved);
    }

    SchedulingResult resultOf(Pod pod) {
        return results.getOrDefault(pod.meta().key(), SchedulingResult.NONE);
    }
}
