package dev.careen.plan;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toSet;

import dev.careen.cluster.model.Pod;
import dev.careen.cluster.view.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All the replacements of one batch, placed together once the old pods are gone.
 *
 * @param landings by the old pod's key
 * @param after the cluster once they have landed
 * @param luckless the pods that fit in one order of arrival and not in another
 */
record Packing(Map<String, Landing> landings, Snapshot after, Set<String> luckless) {
    private static final Comparator<Replacement> BY_PRIORITY =
            comparingInt(next -> -next.pod().spec().priority());
    private static final Comparator<Replacement> LARGEST_FIRST = comparingLong(
                    (Replacement next) -> Demand.of(next.pod()).cpu())
            .thenComparingLong(next -> Demand.of(next.pod()).memory())
            .reversed();

    /** Nobody controls the order in which replacements reach the scheduler, so a tight fit is tried both ways. */
    static Packing of(List<Replacement> replacements, Snapshot emptied, Scheduler scheduler) {
        List<Replacement> order = new ArrayList<>(replacements);
        order.sort(BY_PRIORITY.thenComparing(LARGEST_FIRST));
        Packing first = inOrder(order, emptied, scheduler);
        if (order.size() < 2
                || first.landings.values().stream().allMatch(landing -> landing.choices() >= order.size())) {
            return first;
        }
        Collections.reverse(order);
        order.sort(BY_PRIORITY);
        Packing second = inOrder(order, emptied, scheduler);
        Packing better = second.homeless().size() < first.homeless().size() ? second : first;
        Set<String> luckless = new HashSet<>(first.homeless());
        luckless.addAll(second.homeless());
        return new Packing(better.landings, better.after, better.homeless().isEmpty() ? luckless : Set.of());
    }

    /** A pod that finds no place tries again after the others, which it may have an affinity for. */
    private static Packing inOrder(List<Replacement> order, Snapshot emptied, Scheduler scheduler) {
        Map<String, Landing> landings = new HashMap<>();
        Snapshot state = emptied;
        List<Replacement> waiting = order;
        for (int before = Integer.MAX_VALUE; waiting.size() < before; ) {
            before = waiting.size();
            List<Replacement> unplaced = new ArrayList<>();
            for (Replacement next : waiting) {
                Landing landing = scheduler.place(next, order.size(), state);
                landings.put(next.pod().meta().key(), landing);
                if (landing.node().isEmpty()) {
                    unplaced.add(next);
                } else {
                    state = landed(next.pod(), landing, state);
                }
            }
            waiting = unplaced;
        }
        return new Packing(landings, state, Set.of());
    }

    private static Snapshot landed(Pod pod, Landing landing, Snapshot before) {
        Snapshot state = before;
        for (Pod victim : landing.victims()) {
            state = state.without(Pod.KIND, victim.meta().key());
        }
        return state.with(Pod.KIND, pod.on(landing.node()));
    }

    private Set<String> homeless() {
        return landings.entrySet().stream()
                .filter(each -> each.getValue().node().isEmpty())
                .map(Map.Entry::getKey)
                .collect(toSet());
    }
}
