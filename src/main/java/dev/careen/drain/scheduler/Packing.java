package dev.careen.drain.scheduler;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import dev.careen.drain.rules.Replacement;
import dev.careen.drain.scheduler.resources.ResourceRequests;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * All the replacements of one batch, placed together once the old pods are gone.
 *
 * @param results by the old pod's key
 * @param after the cluster once they have landed
 */
public record Packing(Map<String, SchedulingResult> results, Snapshot after) {
    private static final Comparator<Replacement> BY_PRIORITY =
            comparingInt(next -> -next.pod().spec().priority());
    private static final Comparator<Replacement> LARGEST_FIRST = comparingLong(
                    (Replacement next) -> ResourceRequests.of(next.pod()).cpu())
            .thenComparingLong(next -> ResourceRequests.of(next.pod()).memory())
            .reversed();

    public static final Comparator<Replacement> MOST_IMPORTANT_FIRST = BY_PRIORITY.thenComparing(LARGEST_FIRST);

    /** With more pods than this, the two orders are tried side by side. */
    private static final int MANY = 1000;

    /**
     * Nobody controls the order in which replacements reach the scheduler. So if the largest first leaves some without a
     * place, the smallest first is tried too, and the better outcome counts.
     */
    public static Packing of(List<Replacement> replacements, Snapshot emptied, Supplier<Scheduler> schedulers) {
        List<Replacement> order = new ArrayList<>(replacements);
        order.sort(MOST_IMPORTANT_FIRST);
        List<Replacement> reversed = new ArrayList<>(order);
        Collections.reverse(reversed);
        reversed.sort(BY_PRIORITY);
        var needless = new AtomicBoolean();
        ForkJoinTask<Packing> other = ForkJoinTask.adapt(() -> inOrder(reversed, emptied, schedulers.get(), needless));
        if (order.size() > MANY) {
            other = other.fork();
        }
        Packing first = inOrder(order, emptied, schedulers.get(), needless);
        if (order.size() < 2 || first.unplaced() == 0) {
            needless.set(true);
            return first;
        }
        Packing second = order.size() > MANY ? other.join() : other.invoke();
        return second.unplaced() < first.unplaced() ? second : first;
    }

    /** A pod that finds no place tries again after the others, which it may have an affinity for. */
    private static Packing inOrder(
            List<Replacement> order, Snapshot emptied, Scheduler scheduler, AtomicBoolean needless) {
        Map<String, SchedulingResult> results = new HashMap<>();
        Snapshot state = emptied;
        List<Replacement> waiting = order;
        for (int before = Integer.MAX_VALUE; waiting.size() < before; ) {
            before = waiting.size();
            List<Replacement> unplaced = new ArrayList<>();
            var refused = new RefusedPods();
            for (Replacement next : waiting) {
                if (needless.get()) {
                    break;
                }
                Snapshot now = state;
                SchedulingResult scheduled =
                        refused.refusalOf(next).orElseGet(() -> scheduler.place(next, order.size(), now));
                refused.note(next, scheduled);
                results.put(next.pod().meta().key(), scheduled);
                if (scheduled.node().isEmpty()) {
                    unplaced.add(next);
                } else {
                    state = landed(next.pod(), scheduled, state);
                }
            }
            waiting = unplaced;
        }
        return new Packing(results, state);
    }

    private static Snapshot landed(Pod pod, SchedulingResult scheduled, Snapshot before) {
        Snapshot state = before;
        for (Pod victim : scheduled.victims()) {
            state = state.without(Pod.KIND, victim.meta().key());
        }
        return state.with(state.of(Pod.KIND).with(pod.on(scheduled.node())).compacted());
    }

    private long unplaced() {
        return results.values().stream()
                .filter(result -> result.node().isEmpty())
                .count();
    }
}
