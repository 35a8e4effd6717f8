package dev.careen.maintenance;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import dev.careen.cluster.model.Meta;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.view.Snapshot;
import dev.careen.plan.DrainSpec;
import dev.careen.plan.Terms;
import dev.careen.plan.Wait;
import dev.careen.web.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A maintenance, as the routes show it. What the status does not store is worked out here. */
@Schema(name = "Maintenance")
record MaintenanceInfo(
        String name,
        DrainSpec spec,
        Phase phase,

        @Schema(description = "The first thing that it waits on, or why it failed")
        String message,

        String requestedBy,
        Instant createdAt,

        @Schema(description = "Whether it was deleted and is being undone")
        boolean cancelled,

        List<NodeState> nodes,

        @Schema(description = "The latest pods that deleteAfter took past eviction")
        List<Progress.Deletion> deleted) {

    @Schema(name = "MaintenanceNode")
    record NodeState(String name, NodePhase phase, PodCounts pods, List<Wait> waitingOn) {}

    @Schema(description = "Both are 0 once a released node is back")
    record PodCounts(int total, int gone) {}

    static MaintenanceInfo of(Maintenance maintenance, Snapshot cluster) {
        Progress progress = maintenance.progress();
        Map<String, List<Wait>> queueWaits = progress.queueWaitingOn().stream()
                .collect(groupingBy(QueueWait::node, Collectors.mapping(QueueWait::asWait, Collectors.toList())));
        String turn = progress.phase() == null ? "The leader has yet to take it up." : "Waits for its turn.";
        List<Wait> general = queueWaits.getOrDefault("", List.of(new Wait(maintenance.ref(), turn)));
        Terms terms = maintenance.terms();
        List<NodeState> nodes = new ArrayList<>();
        progress.released()
                .forEach(name -> nodes.add(new NodeState(name, NodePhase.Released, new PodCounts(0, 0), List.of())));
        progress.out()
                .forEach(node -> nodes.add(new NodeState(
                        node.name(), node.phase(), new PodCounts(node.total(), node.gone()), node.waitingOn())));
        for (String name : progress.phase() == null ? expectedNodes(terms, cluster) : progress.queued()) {
            int pods = terms == null
                    ? 0
                    : (int) Draining.podsLeft(name, terms, cluster).count();
            nodes.add(new NodeState(
                    name, NodePhase.Queued, new PodCounts(pods, 0), queueWaits.getOrDefault(name, general)));
        }
        nodes.sort(comparing(NodeState::name));
        Meta meta = maintenance.meta();
        return new MaintenanceInfo(
                meta.name(),
                maintenance.spec(),
                maintenance.phase(),
                progress.message(),
                maintenance.requestedBy(),
                meta.created(),
                meta.isTerminating(),
                nodes,
                progress.deleted());
    }

    private static List<String> expectedNodes(@Nullable Terms terms, Snapshot cluster) {
        try {
            return terms == null
                    ? List.of()
                    : terms.selection().among(cluster.of(Node.KIND)).stream()
                            .map(Node::name)
                            .toList();
        } catch (Problem noSuchNode) {
            return List.of();
        }
    }
}
