package dev.careen.drain.scheduler;

import dev.careen.drain.scheduler.filter.NodeFilters;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.workload.Workload;
import dev.careen.kube.snapshot.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;

/** Which pods that are being deleted will soon leave their place to another. */
public final class StoppingPods {
    /** A pod that is still there this long after its grace period is stuck. */
    private static final Duration OVERDUE = Duration.ofMinutes(1);

    private static final Duration LONGEST_GRACE = Duration.ofMinutes(10);

    private StoppingPods() {}

    /** An owner other than a ReplicaSet or a Job may make the pod's successor only once it is gone, and that needs the place again. */
    public static boolean freesItsPlace(Pod pod, Snapshot cluster, Instant now) {
        Instant deleted = pod.meta().deleted();
        return deleted != null
                && deleted.plus(OVERDUE).isAfter(now)
                && pod.meta().deletionGraceSeconds() <= LONGEST_GRACE.toSeconds()
                && pod.meta().finalizers().stream().allMatch(Marks.JOB_TRACKING::equals)
                && pod.owner()
                        .filter(owner -> !owner.is(Workload.REPLICA_SETS.resource()) && !owner.is(Resource.JOBS))
                        .isEmpty()
                && cluster.of(Node.KIND).find(pod.node()).filter(Node::isReady).isPresent();
    }

    /** From a node that the other cannot use, only an anti-affinity or a shared claim can keep that one waiting. */
    public static boolean mayBeInTheWayOf(Pod stopping, Pod other, Snapshot cluster) {
        return cluster.of(Node.KIND)
                        .find(stopping.node())
                        .filter(node -> NodeFilters.suitability(other.spec().placement())
                                        .refusal(node)
                                == null)
                        .isPresent()
                || stopping.spec().placement().counts(other.meta().labels())
                || other.spec().placement().counts(stopping.meta().labels())
                || !Collections.disjoint(stopping.claims(), other.claims());
    }
}
