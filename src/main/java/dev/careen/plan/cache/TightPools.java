package dev.careen.plan.cache;

import dev.careen.drain.rules.Replacement;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Move;
import java.util.List;
import java.util.Optional;

/**
 * What a verdict rests on if its pods are not proved to fit: everything on the nodes that they want. Such a verdict takes
 * a hundred times as long as another, so it is worth keeping while only other pools change.
 *
 * @param anyUnplaced whether a finding counts the nodes that refuse a pod, which are all of the cluster's
 */
record TightPools(List<Pod> replacements, boolean anyUnplaced) {

    /**
     * Empty if a trial may bring in pods that want other nodes, which Pending and preempted pods can. Also empty while a pod
     * in the pools is stopping, since its place counts as free only until it is overdue.
     */
    static Optional<TightPools> of(Batch batch) {
        List<Move> arriving = batch.moves().stream()
                .filter(move -> move.arrival().isPresent())
                .toList();
        List<Replacement> arrivals =
                arriving.stream().flatMap(move -> move.arrival().stream()).toList();
        var pools = new TightPools(
                arrivals.stream().map(Replacement::pod).toList(),
                arriving.stream().anyMatch(move -> move.scheduled().node().isEmpty()));
        return batch.cluster().of(Pod.KIND).by(Pod.BY_TROUBLE, Pod.UNSCHEDULED).isEmpty()
                        && arrivals.stream().allMatch(next -> next.pinnedTo().isEmpty())
                        && pools.areSettled(batch.cluster())
                ? Optional.of(pools)
                : Optional.empty();
    }

    boolean outlast(Disturbance changed) {
        return !changed.imagesChanged()
                && !(anyUnplaced && changed.anyNodeChanged())
                && changed.nodes().stream().noneMatch(this::include)
                && changed.pods().stream().noneMatch(this::bearsOnAReplacement);
    }

    private boolean include(Node node) {
        return replacements.stream().anyMatch(pod -> pod.spec().placement().wants(node));
    }

    private boolean areSettled(Snapshot cluster) {
        int highest = replacements.stream()
                .mapToInt(pod -> pod.spec().priority())
                .max()
                .orElse(Integer.MIN_VALUE);
        return cluster.of(Node.KIND).all().stream()
                .filter(this::include)
                .flatMap(node -> cluster.of(Pod.KIND).by(Pod.BY_NODE, node.name()).stream())
                .allMatch(resident -> resident.spec().priority() >= highest
                        && !resident.meta().isTerminating());
    }

    /** For a pod in another pool. It may still share a zone with a node that is scored. */
    private boolean bearsOnAReplacement(Pod other) {
        return other.node().isEmpty()
                || replacements.stream().anyMatch(pod -> prefersBy(pod, other) || prefersBy(other, pod));
    }

    private static boolean prefersBy(Pod holder, Pod other) {
        return holder.spec().placement().prefersBy(other.meta().labels());
    }
}
