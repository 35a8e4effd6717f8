package dev.careen.plan;

import dev.careen.cluster.model.Pod;
import java.util.List;
import java.util.stream.Stream;

/** One thing that can go wrong. To add one, write a class and list it in {@link #ALL}. */
interface Check {
    List<Check> ALL = List.of(
            new UnmanagedPod(),
            new LocalData(),
            new DoNotDisrupt(),
            new OverlappingBudgets(),
            new RefusingBudget(),
            new PodFinalizer(),
            new UnreachableNode(),
            new MissingPriorityClass(),
            new RefusingQuota(),
            new WebhookDown(),
            new LastWebhookBackend(),
            new NoPlace(),
            new Preempts(),
            new ReturnsToNode(),
            new ServiceOutage(),
            new InterruptedJob(),
            new StalledOwner(),
            new Unmodelled(),
            new Remarks());

    Stream<Finding> inspect(Batch batch);

    /** A check of each evicted pod in turn. */
    interface OfMove extends Check {
        Stream<Finding> inspect(Move move, Batch batch);

        @Override
        default Stream<Finding> inspect(Batch batch) {
            return batch.evicted().flatMap(move -> inspect(move, batch));
        }
    }

    /** A check that needs only the pod. The drain repeats it just before an eviction, for pods that came after the plan. */
    interface Guard extends OfMove {
        Stream<Finding> guard(Pod pod, Scene scene);

        @Override
        default Stream<Finding> inspect(Move move, Batch batch) {
            return move.pod().isActive() ? guard(move.pod(), batch.scene()) : Stream.empty();
        }
    }
}
