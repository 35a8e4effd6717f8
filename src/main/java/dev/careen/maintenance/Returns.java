package dev.careen.maintenance;

import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.snapshot.Table;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.maintenance.model.MaintenanceStatus;
import dev.careen.maintenance.model.NodePhase;
import dev.careen.maintenance.model.NodeStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Returns nodes to service: those that were released, and those that were deleted, which counts as the same. */
final class Returns {
    private final Maintenance maintenance;
    private final Sweeper sweeper;
    private final ParallelCalls parallel;
    private final Table<Node> nodes;
    private final boolean seesNodes;

    Returns(Maintenance maintenance, Sweeper sweeper, Workbench bench) {
        this.maintenance = maintenance;
        this.sweeper = sweeper;
        this.parallel = bench.parallel();
        this.nodes = bench.view().snapshot().of(Node.KIND);
        this.seesNodes = bench.view().isFresh() && nodes.isKnown();
    }

    MaintenanceStatus applyTo(MaintenanceStatus progress) {
        List<String> releasing = progress.out().stream()
                .filter(node ->
                        !node.is(NodePhase.Released) && maintenance.released().contains(node.name()))
                .map(NodeStatus::name)
                .toList();
        Map<String, Boolean> back = new ConcurrentHashMap<>();
        parallel.forEach(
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
        List<NodeStatus> out = new ArrayList<>();
        for (NodeStatus node : progress.out()) {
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

    private boolean isBackOrGone(NodeStatus entry) {
        return seesNodes
                && nodes.find(entry.name())
                        .map(node -> node.isReady() && (entry.is(NodePhase.Released) || isReplaced(entry)))
                        .orElse(true);
    }

    /** A new machine has registered under the old name. */
    private boolean isReplaced(NodeStatus entry) {
        return seesNodes
                && nodes.find(entry.name())
                        .filter(node -> !node.meta().uid().equals(entry.uid()))
                        .isPresent();
    }
}
