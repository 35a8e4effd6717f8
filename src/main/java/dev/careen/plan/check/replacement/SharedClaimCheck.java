package dev.careen.plan.check.replacement;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.rules.Replacement;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.storage.PersistentVolume;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.check.Move;
import java.util.List;
import java.util.stream.Stream;

/** A ReadWriteOnce disk is attached to one node at a time. The scheduler does not know that, and may part the pods that share it. */
public final class SharedClaimCheck implements Check.OfMove {
    @Override
    public Stream<Finding> inspect(Move move, Batch batch) {
        Pod next = move.arrival().map(Replacement::pod).orElse(null);
        if (next == null
                || move.pod().claims().isEmpty()
                || !move.pod().isReady()
                || move.scheduled().node().isEmpty()) {
            return Stream.empty();
        }
        return next.spec().storage().claims().stream()
                .filter(claim -> isAttachedOnce(next.namespace(), claim, batch.cluster()))
                .flatMap(claim -> sharers(move.pod(), claim, batch.cluster()).stream()
                        .filter(other -> mayBeParted(move, next, other, batch))
                        .limit(1)
                        .map(other -> move.finding(
                                FindingCode.REPLACEMENT_UNHEALTHY,
                                "The replacement of %s may not start: it shares the ReadWriteOnce claim %s with %s, and the two may land on different nodes."
                                        .formatted(move.pod().ref(), claim, other.ref()),
                                "Give the pods that share " + claim + " a required pod affinity by " + Node.HOSTNAME
                                        + ", or leave only one of them running.")))
                .limit(1);
    }

    /** Pods that share a claim stay together if only one node would take them. */
    @Override
    public boolean looksAtOtherNodes(Batch batch) {
        return batch.evicted()
                .map(Move::pod)
                .anyMatch(pod -> pod.claims().stream()
                        .anyMatch(claim -> !sharers(pod, claim, batch.cluster()).isEmpty()));
    }

    /** Only a volume that is attached is held to its access mode. */
    private static boolean isAttachedOnce(String namespace, String name, Snapshot cluster) {
        return cluster.of(PersistentVolumeClaim.KIND)
                .find(namespace, name)
                .filter(claim -> !claim.isShareable())
                .flatMap(claim -> cluster.of(PersistentVolume.KIND).find(claim.volume()))
                .filter(volume -> !volume.driver().isEmpty())
                .isPresent();
    }

    /** None if a pod on another node has it mounted too, which shows that its driver allows that. */
    private static List<Pod> sharers(Pod pod, String claim, Snapshot cluster) {
        List<Pod> others = cluster.of(Pod.KIND).by(Pod.BY_CLAIM, ObjectMeta.key(pod.namespace(), claim)).stream()
                .filter(other -> other.isReady() && !other.uid().equals(pod.uid()))
                .toList();
        return others.stream().allMatch(other -> other.node().equals(pod.node())) ? others : List.of();
    }

    private static boolean mayBeParted(Move move, Pod next, Pod other, Batch batch) {
        Move theirs = batch.moveOf(other).orElse(null);
        if (theirs == null) {
            return true;
        }
        Pod partner = theirs.arrival().map(Replacement::pod).orElse(null);
        boolean onePlace = move.scheduled().choices() <= 1
                && theirs.scheduled().choices() <= 1
                && move.scheduled().node().equals(theirs.scheduled().node());
        return partner != null && !onePlace && !follows(next, partner) && !follows(partner, next);
    }

    private static boolean follows(Pod pod, Pod other) {
        return pod.spec().placement().affinity().stream()
                .anyMatch(term -> term.topologyKey().equals(Node.HOSTNAME)
                        && term.pods().matches(other.meta().labels()));
    }
}
