package dev.careen.maintenance;

import dev.careen.cluster.api.ApiFailure;
import dev.careen.cluster.model.Budget;
import dev.careen.cluster.model.Pod;
import dev.careen.plan.BudgetStance;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest try at evicting one pod, and when the next is due.
 *
 * @param budgetVersion the version of the pod's budget when it was sent
 * @param failures how many tries in a row have failed
 */
record Attempt(Outcome outcome, String explanation, Instant at, Duration retryAfter, long budgetVersion, int failures) {
    /** The net under the events, and the longest backoff. */
    static final Duration SLOW_RETRY = Duration.ofSeconds(5);

    enum Outcome {
        SENT,
        EVICTED,
        /** The pod is gone, or another has its name. */
        GONE,
        BUDGET,
        /** By a webhook, RBAC, overlapping budgets or a closing namespace. */
        REFUSED,
        THROTTLED,
        /** It may have happened all the same. */
        UNANSWERED
    }

    static Attempt sent(@Nullable Attempt last, long budgetVersion, Instant now) {
        // What held it up stays on show while it is tried again.
        return new Attempt(
                Outcome.SENT,
                last == null ? "" : last.explanation,
                now,
                Duration.ZERO,
                budgetVersion,
                last == null ? 0 : last.failures);
    }

    Attempt succeeded(Instant now) {
        return new Attempt(Outcome.EVICTED, "", now, Duration.ZERO, budgetVersion, 0);
    }

    Attempt failed(ApiFailure failure, Instant now) {
        String explanation = failure.cause("DisruptionBudget").orElse(failure.explanation());
        return new Attempt(outcomeOf(failure), explanation, now, failure.retryAfter(), budgetVersion, failures + 1);
    }

    /** By status and cause alone, never by wording. */
    private static Outcome outcomeOf(ApiFailure failure) {
        return switch (failure.status()) {
            case ApiFailure.NO_ANSWER, 502, 503, 504 -> Outcome.UNANSWERED;
            case 404, 409 -> Outcome.GONE;
            case 429 -> {
                if (failure.cause("DisruptionBudget").isPresent()) {
                    yield Outcome.BUDGET;
                }
                yield failure.retryAfter().isZero() ? Outcome.REFUSED : Outcome.THROTTLED;
            }
            default -> Outcome.REFUSED;
        };
    }

    /** Whether the pod may be leaving although the view does not show it yet. */
    boolean isUnderWay(Instant now) {
        return outcome == Outcome.SENT
                || ((outcome == Outcome.EVICTED || outcome == Outcome.UNANSWERED) && !now.isAfter(at.plus(SLOW_RETRY)));
    }

    boolean wasRefused() {
        return outcome == Outcome.BUDGET || outcome == Outcome.REFUSED;
    }

    boolean isDue(Pod pod, List<Budget> budgets, Instant now) {
        Duration backoff = Duration.ofMillis(Math.min(100L << Math.min(failures, 10), SLOW_RETRY.toMillis()));
        return switch (outcome) {
            case SENT -> false;
            case EVICTED -> hasWaited(SLOW_RETRY, now);
            case BUDGET ->
                hasWaited(SLOW_RETRY, now)
                        || (versionOf(budgets) != budgetVersion
                                && budgets.stream().allMatch(budget -> BudgetStance.allowsNow(budget, pod)));
            case GONE, REFUSED, THROTTLED, UNANSWERED -> hasWaited(backoff, now);
        };
    }

    static long versionOf(List<Budget> budgets) {
        return budgets.stream().mapToLong(budget -> budget.meta().version()).sum();
    }

    private boolean hasWaited(Duration least, Instant now) {
        return !now.isBefore(at.plus(least)) && !now.isBefore(at.plus(retryAfter));
    }
}
