package dev.careen.maintenance;

import dev.careen.cluster.api.Batches;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.view.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Returns nodes to service: those that were released, and those that were deleted, which counts as the same. */
final class Returns {
    private final Maintenance maintenance;
    private final Sweeper sweeper;
    private final Batches batches;
    private final Table<Node> nodes;
    private final boolean seesNodes;

    Returns(Maintenance maintenance, Sweeper sweeper, Workbench bench) {
        this.maintenance = maintenance;
        this.sweeper = sweeper;
        this.batches = bench.batches();
        this.nodes = bench.view().snapshot().of(Node.KIND);
        this.seesNodes = bench.view().isFresh() && nodes.isKnown();
    }

    Progress applyTo(Progress progress) {
        List<String> releasing = progress.out().stream()
                .filter(node ->
                        !node.is(NodePhase.Released) && maintenance.released().contains(node.name()))
                .map(NodeProgress::name)
                .toList();
        Map<String, Boolean> back = new ConcurrentHashMap<>();
        batches.forEach(
                releasing,
                name -> back.put(name, sweeper.letGo(name).map(Node::isReady).orElse(true)));

        List<String> released = new ArrayList<>(progress.released());
        List<String> queued = new ArrayList<>();
        for (String name : progress.queued()) {
            (maintenance.released().contains(name)
                                    || (seesNodes && nodes.find(name).isEmpty())
                            ? released
                            : queued)
                    .add(name);
        }
        List<NodeProgress> out = new ArrayList<>();
        for (NodeProgress node : progress.out()) {
            if (back.getOrDefault(node.name(), false) || (!back.containsKey(node.name()) && isBackOrGone(node))) {
                released.add(node.name());
            } else if (back.containsKey(node.name()) || isReplaced(node)) {
                out.add(node.in(NodePhase.Released, List.of()).waiting("is not Ready yet."));
            } else {
                out.add(node);
            }
        }
        return progress.withNodes(queued, out, released);
    }

    private boolean isBackOrGone(NodeProgress entry) {
        return seesNodes
                && nodes.find(entry.name())
                        .map(node -> node.isReady() && (entry.is(NodePhase.Released) || isReplaced(entry)))
                        .orElse(true);
    }

    /** A new machine has registered under the old name. */
    private boolean isReplaced(NodeProgress entry) {
        return seesNodes
                && nodes.find(entry.name())
                        .filter(node -> !node.meta().uid().equals(entry.uid()))
                        .isPresent();
    }
}
