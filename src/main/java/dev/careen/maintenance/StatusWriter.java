package dev.careen.maintenance;

import static java.util.stream.Collectors.toMap;

import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.maintenance.model.MaintenanceStatus;
import dev.careen.maintenance.model.NodePhase;
import dev.careen.maintenance.model.NodeStatus;
import dev.careen.util.Json;
import dev.careen.util.Text;
import java.time.Duration;
import java.util.Map;
import java.util.function.BiConsumer;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Stores a maintenance's progress against the version that was read, and records an Event for each node's milestones. */
final class StatusWriter {
    /** Progress short of a milestone is coalesced to this. */
    private static final Duration INTERVAL = Duration.ofMillis(750);

    private final Crew crew;
    private final Workbench bench;
    private Maintenance maintenance;

    StatusWriter(Maintenance maintenance, Crew crew) {
        this.maintenance = maintenance;
        this.crew = crew;
        this.bench = crew.bench();
    }

    /** As last read or written. */
    Maintenance maintenance() {
        return maintenance;
    }

    void writeIfDue(MaintenanceStatus progress) {
        if (progress.isMilestoneAfter(maintenance.progress())
                || !crew.wroteSince(bench.clock().instant().minus(INTERVAL))) {
            write(progress);
        }
    }

    void write(MaintenanceStatus progress) {
        MaintenanceStatus before = maintenance.progress();
        if (progress.equals(before)) {
            return;
        }
        JsonNode patch = maintenance.meta().guardedPatch().set("status", Json.tree(progress));
        maintenance = bench.view()
                .observe(
                        Maintenance.KIND,
                        crew.api().mergePatch(maintenance.address().sub("status"), patch));
        crew.wrote(bench.clock().instant());
        announce(before, progress);
    }

    private void announce(MaintenanceStatus before, MaintenanceStatus after) {
        Map<String, NodePhase> phases =
                before.out().stream().collect(toMap(NodeStatus::name, NodeStatus::phase, (first, same) -> first));
        for (NodeStatus node : after.out()) {
            if (phases.remove(node.name()) != node.phase()) {
                announce(
                        node.name(),
                        node.phase(),
                        node.is(NodePhase.Failed) && !node.waitingOn().isEmpty()
                                ? ": " + node.waitingOn().get(0).message()
                                : "");
            }
        }
        phases.forEach((name, last) -> {
            if (last != NodePhase.Released) {
                announce(name, NodePhase.Released, "");
            }
        });
    }

    private void announce(String name, NodePhase phase, String cause) {
        String message = "Node %s is %s in maintenance %s by %s%s"
                .formatted(name, phase, maintenance.name(), maintenance.requestedBy(), cause);
        LoggerFactory.getLogger(StatusWriter.class).info("{}", Text.oneLine(message));
        BiConsumer<Resource, KubeObject> record = (resource, object) -> {
            if (phase == NodePhase.Failed) {
                bench.events().warning(resource, object, "DrainFailed", message);
            } else {
                bench.events().normal(resource, object, phase.name(), message);
            }
        };
        record.accept(Resource.MAINTENANCES, maintenance);
        bench.view().snapshot().of(Node.KIND).find(name).ifPresent(node -> record.accept(Resource.NODES, node));
    }
}
