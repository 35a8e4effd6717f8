package dev.careen.maintenance;

import static java.util.stream.Collectors.toMap;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.maintenance.model.MaintenanceStatus;
import dev.careen.maintenance.model.NodePhase;
import dev.careen.maintenance.model.NodeStatus;
import dev.careen.reconcile.Events;
import dev.careen.util.Json;
import dev.careen.util.Text;
import java.util.Map;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Stores a maintenance's status against the version that was read, and records an Event for each node's new phase. */
@Component
final class StatusWriter {
    private static final Logger LOG = LoggerFactory.getLogger(StatusWriter.class);

    private final ClusterView view;
    private final Events events;

    StatusWriter(ClusterView view, Events events) {
        this.view = view;
        this.events = events;
    }

    void write(Maintenance maintenance, MaintenanceStatus status, KubeApi api) {
        JsonNode patch = maintenance.meta().guardedPatch().set("status", Json.tree(status));
        view.observe(Maintenance.KIND, api.mergePatch(maintenance.address().sub("status"), patch));
        Map<String, NodePhase> before = maintenance.status().out().stream()
                .collect(toMap(NodeStatus::name, NodeStatus::phase, (first, same) -> first));
        for (NodeStatus node : status.out()) {
            if (before.remove(node.name()) != node.phase()) {
                String cause = node.is(NodePhase.Failed) && !node.waitingOn().isEmpty()
                        ? ": " + node.waitingOn().get(0).message()
                        : "";
                announce(maintenance, node.name(), node.phase(), cause);
            }
        }
        before.forEach((name, last) -> {
            if (last != NodePhase.Released) {
                announce(maintenance, name, NodePhase.Released, "");
            }
        });
    }

    /** A status that cannot be read is not written, so an Event says why nothing happens. */
    void reportUnreadable(Maintenance maintenance) {
        events.warning(Resource.MAINTENANCES, maintenance, "Unreadable", maintenance.unreadable());
    }

    private void announce(Maintenance maintenance, String name, NodePhase phase, String cause) {
        String message = "Node %s is %s in maintenance %s by %s%s"
                .formatted(name, phase, maintenance.name(), maintenance.requestedBy(), cause);
        LOG.info("{}", Text.oneLine(message));
        BiConsumer<Resource, KubeObject> record = (resource, object) -> {
            if (phase == NodePhase.Failed) {
                events.warning(resource, object, "DrainFailed", message);
            } else {
                events.normal(resource, object, phase.name(), message);
            }
        };
        record.accept(Resource.MAINTENANCES, maintenance);
        view.snapshot().of(Node.KIND).find(name).ifPresent(node -> record.accept(Resource.NODES, node));
    }
}
