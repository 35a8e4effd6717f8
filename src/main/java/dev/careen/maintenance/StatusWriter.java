package dev.careen.maintenance;

import static java.util.stream.Collectors.toMap;

import dev.careen.cluster.Json;
import dev.careen.cluster.Text;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Stored;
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

    void writeIfDue(Progress progress) {
        if (progress.isMilestoneAfter(maintenance.progress())
                || !crew.wroteSince(bench.clock().instant().minus(INTERVAL))) {
            write(progress);
        }
    }

    void write(Progress progress) {
        Progress before = maintenance.progress();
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

    private void announce(Progress before, Progress after) {
        Map<String, NodePhase> phases =
                before.out().stream().collect(toMap(NodeProgress::name, NodeProgress::phase, (first, same) -> first));
        for (NodeProgress node : after.out()) {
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
        BiConsumer<Resource, Stored> record = (resource, object) -> {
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
