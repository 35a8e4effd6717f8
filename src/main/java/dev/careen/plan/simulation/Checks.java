package dev.careen.plan.simulation;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.rules.DrainContext;
import dev.careen.kube.model.pod.Pod;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.check.Move;
import dev.careen.plan.check.admission.AdmissionCheck;
import dev.careen.plan.check.admission.LastWebhookBackendCheck;
import dev.careen.plan.check.admission.MissingPriorityClassCheck;
import dev.careen.plan.check.admission.RefusedMarksCheck;
import dev.careen.plan.check.admission.RefusingQuotaCheck;
import dev.careen.plan.check.admission.UntracedWebhookCheck;
import dev.careen.plan.check.admission.WebhookDownCheck;
import dev.careen.plan.check.availability.BalancerCheck;
import dev.careen.plan.check.availability.ControlPlaneCheck;
import dev.careen.plan.check.availability.DroppedRequestsCheck;
import dev.careen.plan.check.availability.OverlappingBudgetsCheck;
import dev.careen.plan.check.availability.QuorumCheck;
import dev.careen.plan.check.availability.RefusingBudgetCheck;
import dev.careen.plan.check.availability.ServiceOutageCheck;
import dev.careen.plan.check.availability.StrandedCareenCheck;
import dev.careen.plan.check.availability.SurgeObstacleCheck;
import dev.careen.plan.check.pod.DataLossCheck;
import dev.careen.plan.check.pod.DeleteAfterCheck;
import dev.careen.plan.check.pod.DoNotDisruptCheck;
import dev.careen.plan.check.pod.DrainTimeCheck;
import dev.careen.plan.check.pod.GracePeriodCheck;
import dev.careen.plan.check.pod.HostFolderCheck;
import dev.careen.plan.check.pod.InterruptedJobCheck;
import dev.careen.plan.check.pod.LocalDataCheck;
import dev.careen.plan.check.pod.NotesCheck;
import dev.careen.plan.check.pod.PodFinalizerCheck;
import dev.careen.plan.check.pod.StayingPodCheck;
import dev.careen.plan.check.pod.UnmanagedPodCheck;
import dev.careen.plan.check.pod.UnreachableNodeCheck;
import dev.careen.plan.check.replacement.MissingReferenceCheck;
import dev.careen.plan.check.replacement.NoPlaceCheck;
import dev.careen.plan.check.replacement.OwnImageCheck;
import dev.careen.plan.check.replacement.PreemptionCheck;
import dev.careen.plan.check.replacement.ReturnsToNodeCheck;
import dev.careen.plan.check.replacement.SharedClaimCheck;
import dev.careen.plan.check.replacement.UnhealthyReplacementCheck;
import dev.careen.plan.check.replacement.UnmodelledCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Every check that a plan runs. */
public final class Checks {
    private static final List<Check> ALL = List.of(
            new UnmanagedPodCheck(),
            new LocalDataCheck(),
            new HostFolderCheck(),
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
            new BalancerCheck(),
            new StrandedCareenCheck(),
            new InterruptedJobCheck(),
            new DataLossCheck(),
            new GracePeriodCheck(),
            new DrainTimeCheck(),
            new DeleteAfterCheck(),
            new QuorumCheck(),
            new ControlPlaneCheck(),
            new AdmissionCheck(),
            new RefusedMarksCheck(),
            new MissingReferenceCheck(),
            new UnhealthyReplacementCheck(),
            new OwnImageCheck(),
            new SharedClaimCheck(),
            new StayingPodCheck(),
            new SurgeObstacleCheck(),
            new DroppedRequestsCheck(),
            new UnmodelledCheck(),
            new UntracedWebhookCheck(),
            new NotesCheck());

    private Checks() {}

    static List<Finding> inspect(Batch batch, Siblings siblings) {
        List<Move> evicted = batch.evicted().toList();
        List<Set<Check>> quiet = new ArrayList<>();
        for (Move move : evicted) {
            quiet.add(siblings.quietChecks(move, batch, first -> findingNothing(first, batch)));
        }
        List<Finding> findings = new ArrayList<>();
        Consumer<Finding> found = findings::add;
        for (Check check : ALL) {
            if (check instanceof Check.OfMove ofMove) {
                for (int i = 0; i < evicted.size(); i++) {
                    if (!quiet.get(i).contains(check)) {
                        ofMove.inspect(evicted.get(i), batch).forEach(found);
                    }
                }
            } else {
                check.inspect(batch).forEach(found);
            }
        }
        return findings;
    }

    private static Set<Check> findingNothing(Move move, Batch batch) {
        List<Check> quiet = new ArrayList<>();
        for (Check check : ALL) {
            if (check instanceof Check.OfReplica ofReplica
                    && ofReplica.inspect(move, batch).findAny().isEmpty()) {
                quiet.add(check);
            }
        }
        return Set.copyOf(quiet);
    }

    public static boolean anyLooksAtOtherNodes(Batch batch) {
        return ALL.stream().anyMatch(check -> check.looksAtOtherNodes(batch));
    }

    /** The findings of the checks that a drain repeats just before it evicts a pod. */
    public static Stream<Finding> beforeEvicting(Pod pod, DrainContext context) {
        return ALL.stream()
                .flatMap(check ->
                        check instanceof Check.BeforeEviction late ? late.inspect(pod, context) : Stream.empty());
    }
}
