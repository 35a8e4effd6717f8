package dev.careen.plan.check.replacement;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.rules.Replacement;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodVolumes;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.kube.model.pod.RuntimeClass;
import dev.careen.kube.model.pod.SchedulingConstraints;
import dev.careen.kube.model.service.EndpointSlice;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.storage.CsiNode;
import dev.careen.kube.model.storage.PersistentVolume;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.model.storage.VolumeAttachment;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import dev.careen.kube.model.workload.Workload;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.check.Move;
import dev.careen.quota.model.LimitRange;
import dev.careen.quota.model.ResourceQuota;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Names whatever decides the outcome and is not simulated, so that a plan is never SAFE by ignorance. */
public final class UnmodelledCheck implements Check.OfReplica {
    public static final String MAKE_ROOM = "Add or free a node, so that the order no longer matters.";

    private static final String GRANT = "Let Careen's account list and watch ";
    private static final List<Kind<?>> ALWAYS_MATTER = List.of(
            PodDisruptionBudget.KIND,
            Service.KIND,
            EndpointSlice.KIND,
            Namespace.KIND,
            PriorityClass.KIND,
            ResourceQuota.KIND,
            LimitRange.KIND);
    private static final List<Kind<?>> MATTER_FOR_CLAIMS =
            List.of(PersistentVolumeClaim.KIND, PersistentVolume.KIND, CsiNode.KIND, VolumeAttachment.KIND);

    @Override
    public Stream<Finding> inspect(Move move, Batch batch) {
        return move.pod().isActive()
                ? Stream.concat(hiddenKinds(move, batch.cluster()), placement(move, batch))
                : Stream.empty();
    }

    /** The kinds that bear on this pod's move, and that cannot be seen in its namespace. */
    public static Stream<Kind<?>> unknownKindsFor(Pod pod, Snapshot cluster) {
        List<Kind<?>> kinds = new ArrayList<>(ALWAYS_MATTER);
        pod.owner().flatMap(Workload::kindOf).ifPresent(kinds::add);
        if (!pod.claims().isEmpty()) {
            kinds.addAll(MATTER_FOR_CLAIMS);
        }
        if (!pod.spec().runtimeClassName().isEmpty()) {
            kinds.add(RuntimeClass.KIND);
        }
        return kinds.stream().filter(kind -> !cluster.of(kind).isKnownIn(pod.namespace()));
    }

    public static boolean isAboutUnknownKind(Finding finding) {
        return finding.code() == FindingCode.UNMODELLED && finding.remedy().startsWith(GRANT);
    }

    private static Stream<Finding> hiddenKinds(Move move, Snapshot cluster) {
        return unknownKindsFor(move.pod(), cluster)
                .map(kind -> FindingCode.UNMODELLED.about(
                        move.pod(),
                        new Ref("Node", "", move.pod().node()),
                        "The plan leaves out " + kind + ", which Careen cannot see: "
                                + cluster.of(kind).whyUnknown(),
                        GRANT + kind + "."));
    }

    private static Stream<Finding> placement(Move move, Batch batch) {
        Pod next = move.replacement().map(Replacement::pod).orElse(null);
        if (next == null) {
            return Stream.empty();
        }
        SchedulingConstraints rules = next.spec().placement();
        PodVolumes storage = next.spec().storage();
        List<String> causes = new ArrayList<>(rules.unsimulated());
        if (!rules.scheduler().isEmpty()) {
            causes.add("the scheduler " + rules.scheduler());
        }
        storage.disks().forEach(name -> causes.add("where the disk " + name + " can be attached"));
        storage.ephemeral().forEach(name -> causes.add("where the volume " + name + " can be provisioned"));
        storage.claims().stream()
                .filter(name -> batch.cluster()
                        .of(PersistentVolumeClaim.KIND)
                        .find(next.namespace(), name)
                        .filter(claim -> claim.volume().isEmpty())
                        .isPresent())
                .forEach(name -> causes.add("where the claim " + name + " can be bound"));
        if (causes.isEmpty() && batch.orderDependent().contains(move.key())) {
            return Stream.of(move.finding(
                    FindingCode.UNMODELLED,
                    (batch.moves().size() > Batch.MOST_PODS_IN_EVERY_ORDER
                                    ? "So many pods leave at once that few orders can be tried: whether the replacement of %s finds a free place may depend on the order in which they reach the scheduler."
                                    : "Room is tight: whether the replacement of %s finds a free place depends on the order in which pods reach the scheduler.")
                            .formatted(move.pod().ref()),
                    MAKE_ROOM));
        }
        return causes.isEmpty()
                ? Stream.empty()
                : Stream.of(move.finding(
                        FindingCode.UNMODELLED,
                        "Whether the replacement of " + move.pod().ref() + " finds a place depends on "
                                + String.join(" and ", causes) + ".",
                        "Check by hand that another node can take it."));
    }
}
