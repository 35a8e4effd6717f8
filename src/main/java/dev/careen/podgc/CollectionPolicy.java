package dev.careen.podgc;

import dev.careen.kube.meta.OwnerReference;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import java.time.Duration;
import java.util.Collection;

/**
 * Which finished pods to collect.
 *
 * @param namespace empty for all of them
 * @param olderThan counted from when a pod finished
 * @param customOwners whether to take the pods of custom resources too
 */
record CollectionPolicy(String namespace, int keep, Duration olderThan, boolean customOwners) {
    static final int KEEP = 12_500;
    static final String OLDER_THAN = "1h";

    boolean covers(Pod pod) {
        return namespace.isEmpty() || namespace.equals(pod.namespace());
    }

    /** Such an owner holds no finalizer, and runs the work again if the pod goes before it has seen the result. */
    boolean sparesForItsOwner(Pod pod) {
        return !customOwners
                && pod.isTerminal()
                && !pod.meta().isTerminating()
                && pod.owner().filter(OwnerReference::isCustom).isPresent();
    }

    Collection<Pod> podsIn(Snapshot cluster) {
        return namespace.isEmpty()
                ? cluster.known(Pod.KIND).all()
                : cluster.known(Pod.KIND).in(namespace);
    }
}
