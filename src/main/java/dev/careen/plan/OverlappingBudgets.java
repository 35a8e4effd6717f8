package dev.careen.plan;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/** With more than one budget over a pod, the eviction API answers 500 whatever their figures. */
final class OverlappingBudgets implements Check.OfMove {
    @Override
    public Stream<Finding> inspect(Move move, Batch batch) {
        if (move.stance().answer() != BudgetStance.Answer.OVERLAP) {
            return Stream.empty();
        }
        String names = move.stance().budgets().stream()
                .map(budget -> budget.meta().key())
                .collect(joining(" and "));
        return Stream.of(move.finding(
                Code.BUDGET_OVERLAP,
                "The PodDisruptionBudgets " + names + " each select "
                        + move.pod().ref() + ", and the eviction API refuses a pod that has several.",
                "Delete all but one of " + names + ", or narrow their selectors."));
    }
}
