package dev.careen.job.model;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Counts each pod of a Job exactly once, wherever a crash falls, in three writes: an ended pod's UID is noted as
 * pending, the pod loses its finalizer, and the UID becomes a count. So a pod with the finalizer has not been counted,
 * and one without it is never noted again. An indexed success needs no note, since adding an index twice is harmless.
 */
public record PodCounts(
        int succeeded, int failed, List<String> pendingSucceeded, List<String> pendingFailed, Indexes indexes) {
    /** Keeps the status small. */
    static final int MOST_PENDING = 500;

    /**
     * The next tally, and the pods that may lose their finalizer once it is written.
     *
     * @param complete whether it takes in every pod that has ended
     */
    public record Next(PodCounts tally, List<JobPod> released, boolean complete) {}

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
        Indexes indexes = old.indexes.below(job.indexLimit());
        List<JobPod> released = new ArrayList<>();
        boolean complete = true;
        for (JobPod pod : tracked) {
            JobPod.Fate fate = pod.fateIn(job);
            boolean stray = job.indexed() && (pod.index() < 0 || pod.index() >= job.indexLimit());
            if (fate == JobPod.Fate.OPEN) {
                continue;
            }
            if (noted.contains(pod.uid()) || fate == JobPod.Fate.SPARED || stray) {
                released.add(pod);
            } else if (job.indexed() && fate == JobPod.Fate.SUCCEEDED) {
                indexes = indexes.plus(pod.index());
                released.add(pod);
            } else if (good.size() + bad.size() < MOST_PENDING) {
                (fate == JobPod.Fate.SUCCEEDED ? good : bad).add(pod.uid());
                released.add(pod);
            } else {
                complete = false;
            }
        }
        var tally = new PodCounts(job.indexed() ? indexes.size() : succeeded, failed, good, bad, indexes);
        return new Next(tally, released, complete);
    }

    private static List<String> stillHeld(List<String> pending, Set<String> held) {
        return pending.stream().filter(held::contains).collect(toCollection(ArrayList::new));
    }
}
