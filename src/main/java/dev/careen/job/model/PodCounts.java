package dev.careen.job.model;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Counts each pod of a Job exactly once, wherever a crash falls, in three writes: an ended pod's UID is noted as
 * pending, the pod loses its finalizer, and the UID becomes a count. So a pod with the finalizer has not been counted,
 * and one without it is never noted again. An indexed success needs no note, since adding an index twice is harmless.
 */
public record PodCounts(
        int succeeded,
        int failed,
        List<String> pendingSucceeded,
        List<String> pendingFailed,
        Indexes indexes,
        Indexes failedIndexes) {
    /** Keeps the status small. */
    static final int MOST_PENDING = 500;

    /**
     * The next tally, and the pods that may lose their finalizer once it is written.
     * @param complete whether it takes in every pod that has ended, but for those that {@code retries} holds
     * @param heldFailures how many of those will count as failures
     */
    public record Next(PodCounts tally, List<JobPod> released, boolean complete, Retries retries, int heldFailures) {}

    public int successes() {
        return succeeded + pendingSucceeded.size();
    }

    public int failures() {
        return failed + pendingFailed.size();
    }

    public boolean hasPending() {
        return !pendingSucceeded.isEmpty() || !pendingFailed.isEmpty();
    }

    public static Next of(Job job, Collection<JobPod> pods) {
        PodCounts old = job.status().tally();
        List<JobPod> tracked = pods.stream().filter(JobPod::tracked).toList();
        Set<String> held = tracked.stream().map(JobPod::uid).collect(toSet());
        List<String> good = stillHeld(old.pendingSucceeded, held);
        List<String> bad = stillHeld(old.pendingFailed, held);
        int succeeded = old.successes() - good.size();
        int failed = old.failures() - bad.size();
        Set<String> noted = Stream.concat(good.stream(), bad.stream()).collect(toSet());
        Indexes lost = old.failedIndexes.below(job.indexLimit());
        Indexes indexes = adding(
                old.indexes.below(job.indexLimit()),
                job,
                tracked,
                pod -> pod.fateIn(job) == JobPod.Fate.SUCCEEDED && !lost.contains(pod.index()));
        Indexes failedIndexes =
                adding(lost, job, tracked, pod -> pod.failsIndexOf(job) && !indexes.contains(pod.index()));
        Retries retries = Retries.of(job, tracked, index -> indexes.contains(index) || failedIndexes.contains(index));
        List<JobPod> released = new ArrayList<>();
        boolean complete = true;
        int heldFailures = 0;
        for (JobPod pod : tracked) {
            JobPod.Fate fate = pod.fateIn(job);
            if (fate == JobPod.Fate.OPEN) {
                continue;
            }
            boolean counts = job.indexed()
                    ? fate == JobPod.Fate.FAILED && job.hasIndex(pod.index())
                    : fate == JobPod.Fate.FAILED || fate == JobPod.Fate.SUCCEEDED;
            if (noted.contains(pod.uid())) {
                released.add(pod);
            } else if (retries.hold(pod)) {
                heldFailures += counts ? 1 : 0;
            } else if (!counts) {
                released.add(pod);
            } else if (good.size() + bad.size() < MOST_PENDING) {
                (fate == JobPod.Fate.SUCCEEDED ? good : bad).add(pod.uid());
                released.add(pod);
            } else {
                complete = false;
            }
        }
        var tally =
                new PodCounts(job.indexed() ? indexes.size() : succeeded, failed, good, bad, indexes, failedIndexes);
        return new Next(tally, released, complete, retries, heldFailures);
    }

    private static Indexes adding(Indexes known, Job job, List<JobPod> pods, Predicate<JobPod> adds) {
        Indexes all = known;
        for (JobPod pod : pods) {
            if (job.indexed() && job.hasIndex(pod.index()) && adds.test(pod)) {
                all = all.plus(pod.index());
            }
        }
        return all;
    }

    private static List<String> stillHeld(List<String> pending, Set<String> held) {
        return pending.stream().filter(held::contains).collect(toCollection(ArrayList::new));
    }
}
