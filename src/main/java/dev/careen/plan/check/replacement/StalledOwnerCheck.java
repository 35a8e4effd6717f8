package dev.careen.plan.check.replacement;

import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.RuntimeClass;
import dev.careen.kube.model.workload.Workload;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.check.Move;
import dev.careen.plan.result.Finding;
import dev.careen.plan.result.FindingCode;
import dev.careen.plan.rules.Pacing;
import dev.careen.plan.rules.Replicas;
import dev.careen.quota.model.ResourceQuota;
import java.util.Optional;
import java.util.stream.Stream;

/** The owner may not create the replacement at all, for a reason that the plan can see but not see the end of. */
public final class StalledOwnerCheck implements Check.OfMove {
    @Override
    public Stream<Finding> inspect(Move move, Batch batch) {
        Snapshot cluster = batch.cluster();
        return Replicas.ownerOf(move.pod(), cluster)
                .filter(any -> move.replacement().isPresent())
                .flatMap(owner -> missingRuntime(owner, cluster)
                        .or(() -> failing(owner, cluster))
                        .or(() -> unreadyPredecessor(owner, move.pod(), batch)))
                .map(why -> move.finding(
                        FindingCode.UNMODELLED,
                        move.subject() + " may not replace " + move.pod().ref() + ": " + why + ".",
                        "Repair that before the drain."))
                .stream();
    }

    private static Optional<String> missingRuntime(Workload owner, Snapshot cluster) {
        Table<RuntimeClass> classes = cluster.of(RuntimeClass.KIND);
        return Optional.of(owner.template().spec().runtimeClassName())
                .filter(name -> !name.isEmpty()
                        && classes.isKnown()
                        && classes.find(name).isEmpty())
                .map(name -> "its template names the RuntimeClass " + name + ", which does not exist");
    }

    /** Where there is a quota it is the likely cause, and the plan knows better what an eviction frees. */
    private static Optional<String> failing(Workload owner, Snapshot cluster) {
        return Optional.of(owner.failure())
                .filter(failure -> !failure.isEmpty()
                        && cluster.of(ResourceQuota.KIND).in(owner.namespace()).isEmpty())
                .map(failure -> "it fails to create pods now (" + failure + ")");
    }

    private static Optional<String> unreadyPredecessor(Workload owner, Pod pod, Batch batch) {
        return batch.cluster().of(Pod.KIND).by(Pod.BY_OWNER, owner.meta().uid()).stream()
                .takeWhile(any -> owner.ordered())
                .filter(other -> other.isActive()
                        && !other.isReady()
                        && !batch.context().leaving().test(other))
                .filter(other -> Pacing.BY_ORDINAL.compare(other, pod) < 0)
                .findFirst()
                .map(other -> "it creates its pods in order, and " + other.name() + " is not Ready");
    }
}
