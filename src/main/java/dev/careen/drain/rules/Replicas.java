package dev.careen.drain.rules;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.OwnerReference;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.workload.Workload;
import dev.careen.kube.snapshot.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * The pods that stand in for each other: those of one owner, or of all the ReplicaSets of one Deployment.
 *
 * @param wanted how many the owner wants now; empty if it is of a kind that Careen does not know or cannot see
 */
public record Replicas(
        String namespace,
        OwnerReference owner,
        OptionalInt wanted,
        int minReadySeconds,
        List<String> podOwners,
        Snapshot cluster) {

    public static Optional<Replicas> of(Pod pod, Snapshot cluster) {
        OwnerReference owner = pod.owner().orElse(null);
        if (owner == null) {
            return Optional.empty();
        }
        Workload set = owner.is(Workload.REPLICA_SETS.resource())
                ? workload(pod.namespace(), owner, cluster).orElse(null)
                : null;
        return Optional.of(of(
                pod.namespace(),
                set == null ? owner : requireNonNullElse(set.meta().controller(), owner),
                cluster));
    }

    public static Replicas of(String namespace, OwnerReference owner, Snapshot cluster) {
        List<String> podOwners = new ArrayList<>(List.of(owner.uid()));
        int wantedBySets = 0;
        for (Workload set : cluster.of(Workload.REPLICA_SETS).by(Workload.BY_OWNER, owner.uid())) {
            podOwners.add(set.meta().uid());
            wantedBySets += set.wanted();
        }
        Workload workload = workload(namespace, owner, cluster).orElse(null);
        OptionalInt wanted;
        if (workload != null || isGone(namespace, owner, cluster)) {
            wanted = OptionalInt.of(workload == null ? 0 : workload.wanted());
        } else {
            wanted = podOwners.size() > 1 ? OptionalInt.of(wantedBySets) : OptionalInt.empty();
        }
        return new Replicas(
                namespace,
                owner,
                wanted,
                workload == null ? 0 : workload.minReadySeconds(),
                List.copyOf(podOwners),
                cluster);
    }

    /** The built-in workload that is this owner, if it can be seen. */
    public static Optional<Workload> workload(String namespace, OwnerReference owner, Snapshot cluster) {
        Kind<Workload> kind = Workload.kindOf(owner).orElse(null);
        Optional<Workload> named =
                kind == null ? Optional.empty() : cluster.of(kind).find(namespace, owner.name());
        return named.isPresent() && named.get().meta().uid().equals(owner.uid()) ? named : Optional.empty();
    }

    public static Optional<Workload> ownerOf(Pod pod, Snapshot cluster) {
        return pod.owner().flatMap(owner -> workload(pod.namespace(), owner, cluster));
    }

    /** Only what can be seen to be missing is gone. */
    public static boolean isGone(String namespace, OwnerReference owner, Snapshot cluster) {
        return Workload.kindOf(owner)
                        .filter(kind -> cluster.of(kind).isKnownIn(namespace))
                        .isPresent()
                && workload(namespace, owner, cluster).isEmpty();
    }

    /** What a finding about this pod is filed under: its workload, or else the pod. */
    public static Ref subjectOf(Pod pod, Snapshot cluster) {
        return of(pod, cluster).map(Replicas::ref).orElseGet(pod::ref);
    }

    public boolean isStatefulSet() {
        return owner.isStatefulSet();
    }

    public Ref ref() {
        return new Ref(owner.kind(), namespace, owner.name());
    }

    public Stream<Pod> pods() {
        return podOwners.stream().flatMap(uid -> cluster.of(Pod.KIND).by(Pod.BY_OWNER, uid).stream());
    }

    /** Ready for at least the workload's {@code minReadySeconds}. */
    public boolean isAvailable(Pod pod, Instant now) {
        Instant since = pod.status().readySince();
        return pod.isActive()
                && since != null
                && (minReadySeconds == 0 || !since.plusSeconds(minReadySeconds).isAfter(now));
    }

    /** This many, or as many as the owner now wants if that is fewer. */
    public int atMostWanted(int count) {
        return Math.min(count, wanted.orElse(count));
    }
}
