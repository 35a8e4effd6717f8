package dev.careen.maintenance;

import static java.util.stream.Collectors.toSet;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.model.node.CordonMark;
import dev.careen.kube.model.node.Node;
import dev.careen.maintenance.marks.Hold;
import dev.careen.maintenance.marks.NodePatches;
import dev.careen.maintenance.marks.PreDrainState;
import dev.careen.maintenance.model.DrainingNodes;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.maintenance.model.MaintenanceStatus;
import dev.careen.maintenance.model.NodePhase;
import dev.careen.maintenance.model.NodeStatus;
import dev.careen.plan.result.Plan;
import dev.careen.plan.result.Wait;
import dev.careen.plan.rules.DrainContext;
import dev.careen.plan.simulation.Planner;
import dev.careen.plan.spec.DrainOptions;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.node.ObjectNode;

/** Cordons and marks the nodes that have started, all of them before any loses a pod, and keeps their holds current. */
final class Holder {
    private final Maintenance maintenance;
    private final Crew crew;
    private final DrainingNodes draining;
    private final DrainContext context;
    private final Supplier<Plan> plan;
    private final CordonMark cordon;

    /** {@code gatePlan} saves planning again for nodes that have only just passed the gate. */
    Holder(Maintenance maintenance, DrainOptions options, Crew crew, Planner planner, @Nullable Plan gatePlan) {
        this.maintenance = maintenance;
        this.crew = crew;
        this.draining = DrainingNodes.in(planner.cluster());
        this.context = draining.context(planner, options);
        this.plan = new SingletonSupplier<Plan>(gatePlan, () -> planner.plan(options, nodes()))::obtain;
        this.cordon = new CordonMark(
                maintenance.requestedBy(),
                options.reason().isEmpty() ? null : options.reason(),
                planner.now().truncatedTo(ChronoUnit.SECONDS),
                maintenance.name());
    }

    /** Returns the trouble with each node that could not be marked. */
    Map<String, Wait> holdAll(MaintenanceStatus progress) {
        Map<String, Wait> trouble = new ConcurrentHashMap<>();
        Set<String> names =
                progress.in(NodePhase.Draining).map(NodeStatus::name).collect(toSet());
        List<Node> outdated = nodes().stream()
                .filter(node -> names.contains(node.name()) && patchFor(node).isPresent())
                .toList();
        crew.bench().parallel().forEach(outdated, node -> {
            try {
                crew.marker()
                        .patch(
                                node,
                                latest -> latest.meta().uid().equals(node.meta().uid())
                                        ? patchFor(latest)
                                        : Optional.empty());
            } catch (ApiFailure failure) {
                trouble.put(node.name(), new Wait(node.ref(), String.valueOf(failure.getMessage())));
            }
        });
        return trouble;
    }

    private List<Node> nodes() {
        return maintenance
                .draining()
                .flatMap(name -> context.cluster().of(Node.KIND).find(name).stream())
                .toList();
    }

    private Optional<ObjectNode> patchFor(Node node) {
        if (!node.heldBy().isEmpty() && !node.heldBy().equals(maintenance.name())) {
            return Optional.empty();
        }
        Hold hold = Hold.on(node).orElseGet(() -> Hold.taking(node, maintenance.name(), PreDrainState.none(context)));
        hold = hold.with(hold.departures().covering(node.name(), context, plan));
        if (hold.excludedAt() == null && !Balancers.dependOn(node, context.cluster(), draining.nodes())) {
            hold = hold.excluding(node, context.now());
        }
        return NodePatches.hold(node, hold, cordon);
    }
}
