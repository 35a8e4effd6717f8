package dev.careen.job.model;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;

/**
 * The indexes that are due another pod, under {@code backoffLimitPerIndex}. Only its last pod knows how often an index has
 * failed, so that pod keeps its finalizer, and is not counted, until the next one exists.
 */
public record Retries(Map<Integer, Retry> byIndex) {
    static final Retries NONE = new Retries(Map.of());

    /** {@code tries} is what the next pod is told. */
    public record Retry(JobPod last, JobPod.Fate fate, Tries tries) {}

    static Retries of(Job job, Collection<JobPod> tracked, IntPredicate isSettled) {
        if (job.backoffLimitPerIndex() == null
                || job.status().conditions().verdict().isPresent()) {
            return NONE;
        }
        Set<Integer> running = tracked.stream()
                .filter(pod -> pod.fateIn(job) == JobPod.Fate.OPEN)
                .map(JobPod::index)
                .collect(toSet());
        return new Retries(tracked.stream()
                .filter(pod ->
                        job.hasIndex(pod.index()) && !running.contains(pod.index()) && !isSettled.test(pod.index()))
                .map(pod -> new Retry(pod, pod.fateIn(job), pod.tries().after(pod.fateIn(job))))
                .filter(retry -> retry.tries().total() > 0)
                .collect(toMap(
                        retry -> retry.last().index(),
                        retry -> retry,
                        BinaryOperator.maxBy(comparingInt(
                                        (Retry retry) -> retry.tries().total())
                                .thenComparingInt(retry -> retry.last().tries().total())))));
    }

    public Optional<Retry> of(int index) {
        return Optional.ofNullable(byIndex.get(index));
    }

    public Tries triesOf(int index) {
        return of(index).map(Retry::tries).orElse(Tries.NONE);
    }

    boolean hold(JobPod pod) {
        return of(pod.index())
                .filter(retry -> retry.last().uid().equals(pod.uid()))
                .isPresent();
    }
}
