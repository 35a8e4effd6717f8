package dev.careen.plan.check;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.rules.DrainContext;
import dev.careen.kube.model.pod.Pod;
import java.util.stream.Stream;

/** One thing that can go wrong: a pure function of a simulated batch. {@code Checks} lists them all. */
public interface Check {

    Stream<Finding> inspect(Batch batch);

    /**
     * Whether its findings for this batch may depend on a node that has none of the batch's pods and none of their
     * relatives. Such a verdict is planned again after every change.
     */
    default boolean looksAtOtherNodes(Batch batch) {
        return false;
    }

    /** A check of each evicted pod in turn. */
    interface OfMove extends Check {
        Stream<Finding> inspect(Move move, Batch batch);

        @Override
        default Stream<Finding> inspect(Batch batch) {
            return batch.evicted().flatMap(move -> inspect(move, batch));
        }
    }

    /**
     * A check that finds nothing for a ReplicaSet's pod if it found nothing for a sibling with the same spec, labels and
     * health. It must not look at where pods are or go, nor at their age.
     */
    interface OfReplica extends OfMove {}

    /** A check that needs only the pod. The drain repeats it just before an eviction, for pods that came after the plan. */
    interface BeforeEviction extends OfMove {
        Stream<Finding> inspect(Pod pod, DrainContext context);

        @Override
        default Stream<Finding> inspect(Move move, Batch batch) {
            return move.pod().isActive() ? inspect(move.pod(), batch.context()) : Stream.empty();
        }
    }
}
