package dev.careen.plan.cache;

import dev.careen.drain.rules.Replacement;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Move;
import java.util.List;
import java.util.Optional;

/**
 * What a verdict rests on if its pods are not proved to fit: everything on the nodes that they want. Such a verdict takes
 * a hundred times as long as another, so it is worth keeping while only other pools change.
 *
 * @param anyUnplaced whether a pod finds no node. Its finding then counts every node of the cluster, by why it refuses
 */
record TightPools(List<Pod> replacements, boolean anyUnplaced) {

    /** Empty if a template names its node, which need not be one that the pod wants. */
    static Optional<TightPools> of(Batch batch) {
        List<Move> arriving = batch.moves().stream()
                .filter(move -> move.arrival().isPresent())
                .toList();
        List<Replacement> arrivals =
                arriving.stream().flatMap(move -> move.arrival().stream()).toList();
        var pools = new TightPools(
                arrivals.stream().map(Replacement::pod).toList(),
                arriving.stream().anyMatch(move -> move.scheduled().node().isEmpty()));
        return arrivals.stream().allMatch(next -> next.pinnedTo().isEmpty()) ? Optional.of(pools) : Optional.empty();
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

    /** For a pod in another pool. It may still share a zone with a node that is scored. */
    private boolean bearsOnAReplacement(Pod other) {
        return other.node().isEmpty()
                || replacements.stream().anyMatch(pod -> prefersBy(pod, other) || prefersBy(other, pod));
    }

    private static boolean prefersBy(Pod holder, Pod other) {
        return holder.spec().placement().prefersBy(other.meta().labels());
    }
}
