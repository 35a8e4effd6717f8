package dev.careen.podgc;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A pod that may be collected, and why. */
record CollectablePod(Pod pod, Reason reason) {
    enum Reason {
        EVICTED,
        FINISHED,
        NODE_GONE,
        NODE_OUT_OF_SERVICE,
        NEVER_SCHEDULED
    }

    private static final Comparator<Pod> EVICTED_THEN_OLDEST = comparing((Pod pod) -> !isEvicted(pod))
            .thenComparing(CollectablePod::finishedAt)
            .thenComparing(pod -> pod.meta().created())
            .thenComparing(Pod::name);

    /**
     * All of it, in the order in which it goes: stuck pods, which keep others from starting, and then finished ones.
     *
     * @param goneNodes nodes that are known for sure not to exist
     */
    static List<CollectablePod> in(Snapshot cluster, CollectionPolicy policy, Set<String> goneNodes, Instant now) {
        Instant cutoff = cutoff(policy, now);
        List<CollectablePod> garbage = new ArrayList<>();
        List<Pod> ripe = new ArrayList<>();
        long finished = 0;
        for (Pod pod : policy.podsIn(cluster)) {
            boolean kept = pod.isTerminal() && !pod.meta().isTerminating();
            boolean spared = kept && (isSpared(pod, cutoff) || policy.sparesForItsOwner(pod));
            Optional<Reason> stuck = spared ? Optional.empty() : stuck(pod, cluster, goneNodes);
            if (stuck.isPresent()) {
                garbage.add(new CollectablePod(pod, stuck.get()));
            } else if (kept) {
                finished++;
                if (!spared) {
                    ripe.add(pod);
                }
            }
        }
        ripe.stream()
                .sorted(EVICTED_THEN_OLDEST)
                .limit(Math.max(0, finished - policy.keep()))
                .forEach(
                        pod -> garbage.add(new CollectablePod(pod, isEvicted(pod) ? Reason.EVICTED : Reason.FINISHED)));
        return garbage;
    }

    /** How many finished pods are left only because a custom resource owns them. */
    static int sparedForOwners(Snapshot cluster, CollectionPolicy policy, Instant now) {
        Instant cutoff = cutoff(policy, now);
        return (int) policy.podsIn(cluster).stream()
                .filter(pod -> policy.sparesForItsOwner(pod) && !isSpared(pod, cutoff))
                .count();
    }

    /** With no least age, a node's clock that runs ahead must not make a pod too young. */
    private static Instant cutoff(CollectionPolicy policy, Instant now) {
        return policy.olderThan().isZero() ? Instant.MAX : now.minus(policy.olderThan());
    }

    /** An administrator has declared that it is shut down, and it does not say otherwise. */
    static boolean isOutOfService(Node node) {
        return !node.isReady() && node.hasTaint("node.kubernetes.io/out-of-service");
    }

    /** Whether nothing but its finalizers keeps it, so that deleting it again would change nothing. */
    static boolean isOnlyHeld(Pod pod) {
        return pod.isTerminal() && pod.meta().isTerminating() && pod.meta().deletionGraceSeconds() == 0;
    }

    /** An owner, such as a Job, keeps a finalizer on a finished pod until it has recorded the result. */
    private static boolean isSpared(Pod pod, Instant cutoff) {
        return !pod.meta().finalizers().isEmpty() || finishedAt(pod).isAfter(cutoff);
    }

    private static Optional<Reason> stuck(Pod pod, Snapshot cluster, Set<String> goneNodes) {
        boolean terminating = pod.meta().isTerminating();
        if (isOnlyHeld(pod)) {
            return Optional.empty();
        }
        if (goneNodes.contains(pod.node())) {
            return Optional.of(Reason.NODE_GONE);
        }
        if (!terminating) {
            return Optional.empty();
        }
        return pod.node().isEmpty()
                ? Optional.of(Reason.NEVER_SCHEDULED)
                : cluster.of(Node.KIND)
                        .find(pod.node())
                        .filter(CollectablePod::isOutOfService)
                        .map(node -> Reason.NODE_OUT_OF_SERVICE);
    }

    private static boolean isEvicted(Pod pod) {
        return pod.status().phase().equals("Failed") && pod.status().reason().equals("Evicted");
    }

    private static Instant finishedAt(Pod pod) {
        return requireNonNullElse(pod.status().finishedAt(), pod.meta().created());
    }
}
