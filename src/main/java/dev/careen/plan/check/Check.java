package dev.careen.plan.check;

import dev.careen.kube.model.pod.Pod;
import dev.careen.plan.check.admission.LastWebhookBackendCheck;
import dev.careen.plan.check.admission.MissingPriorityClassCheck;
import dev.careen.plan.check.admission.RefusingQuotaCheck;
import dev.careen.plan.check.admission.WebhookDownCheck;
import dev.careen.plan.check.availability.OverlappingBudgetsCheck;
import dev.careen.plan.check.availability.RefusingBudgetCheck;
import dev.careen.plan.check.availability.ServiceOutageCheck;
import dev.careen.plan.check.pod.DoNotDisruptCheck;
import dev.careen.plan.check.pod.InterruptedJobCheck;
import dev.careen.plan.check.pod.LocalDataCheck;
import dev.careen.plan.check.pod.NotesCheck;
import dev.careen.plan.check.pod.PodFinalizerCheck;
import dev.careen.plan.check.pod.UnmanagedPodCheck;
import dev.careen.plan.check.pod.UnreachableNodeCheck;
import dev.careen.plan.check.replacement.NoPlaceCheck;
import dev.careen.plan.check.replacement.PreemptionCheck;
import dev.careen.plan.check.replacement.ReturnsToNodeCheck;
import dev.careen.plan.check.replacement.StalledOwnerCheck;
import dev.careen.plan.check.replacement.UnmodelledCheck;
import dev.careen.plan.result.Finding;
import dev.careen.plan.rules.DrainContext;
import java.util.List;
import java.util.stream.Stream;

/** One thing that can go wrong. To add one, write a class and list it in {@link #ALL}. */
public interface Check {
    List<Check> ALL = List.of(
            new UnmanagedPodCheck(),
            new LocalDataCheck(),
            new DoNotDisruptCheck(),
            new OverlappingBudgetsCheck(),
            new RefusingBudgetCheck(),
            new PodFinalizerCheck(),
            new UnreachableNodeCheck(),
            new MissingPriorityClassCheck(),
            new RefusingQuotaCheck(),
            new WebhookDownCheck(),
            new LastWebhookBackendCheck(),
            new NoPlaceCheck(),
            new PreemptionCheck(),
            new ReturnsToNodeCheck(),
            new ServiceOutageCheck(),
            new InterruptedJobCheck(),
            new StalledOwnerCheck(),
            new UnmodelledCheck(),
            new NotesCheck());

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
        Stream<Finding> guard(Pod pod, DrainContext context);

        @Override
        default Stream<Finding> inspect(Move move, Batch batch) {
            return move.pod().isActive() ? guard(move.pod(), batch.context()) : Stream.empty();
        }
    }
}
