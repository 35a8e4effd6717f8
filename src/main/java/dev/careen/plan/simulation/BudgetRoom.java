package dev.careen.plan.simulation;

import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Plays the eviction API during one {@link Trial}. It lets a pod go only while its budget has room. */
final class BudgetRoom {
    private final SimulatedDrain drain;
    private final Map<String, Integer> byBudget = new HashMap<>();
    private final Set<String> evicted = new HashSet<>();

    BudgetRoom(SimulatedDrain drain) {
        this.drain = drain;
    }

    boolean isSpentFor(Pod pod) {
        return roomFor(pod) <= 0;
    }

    /** Whether the pod may go. It then takes up room until it is {@link #replaced}. */
    boolean evict(Pod pod) {
        if (isSpentFor(pod)) {
            return false;
        }
        change(pod, -1);
        evicted.add(pod.meta().key());
        return true;
    }

    /** A pod that was surged or taken past its budget took up no room, and so gives none back. */
    void replaced(Pod pod) {
        if (evicted.contains(pod.meta().key())) {
            change(pod, 1);
        }
    }

    /** A budget with no room now has a finding of its own, and is taken to allow one at a time. */
    private int roomFor(Pod pod) {
        return budgetOf(pod)
                .map(budget -> byBudget.getOrDefault(budget.meta().key(), Math.max(1, budget.allowed())))
                .orElse(1);
    }

    private void change(Pod pod, int change) {
        budgetOf(pod).ifPresent(budget -> byBudget.put(budget.meta().key(), roomFor(pod) + change));
    }

    private Optional<PodDisruptionBudget> budgetOf(Pod pod) {
        List<PodDisruptionBudget> budgets = drain.moveOf(pod).pdb().budgets();
        return drain.context().budgetsHold() && pod.isReady() && budgets.size() == 1
                ? Optional.of(budgets.get(0))
                : Optional.empty();
    }
}
