package dev.careen.maintenance;

import static java.util.stream.Collectors.toSet;

import dev.careen.cluster.api.ApiFailure;
import dev.careen.cluster.model.CordonMark;
import dev.careen.cluster.model.Node;
import dev.careen.plan.Departures;
import dev.careen.plan.Plan;
import dev.careen.plan.Planner;
import dev.careen.plan.Scene;
import dev.careen.plan.Terms;
import dev.careen.plan.Wait;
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
    private final Draining draining;
    private final Scene scene;
    private final Supplier<Plan> plan;
    private final CordonMark cordon;

    /** {@code gatePlan} saves planning again for nodes that have only just passed the gate. */
    Holder(Maintenance maintenance, Terms terms, Crew crew, Planner planner, @Nullable Plan gatePlan) {
        this.maintenance = maintenance;
        this.crew = crew;
        this.draining = Draining.in(planner.cluster());
        this.scene = draining.scene(planner, terms);
        this.plan = new SingletonSupplier<Plan>(gatePlan, () -> planner.plan(terms, nodes()))::obtain;
        this.cordon = new CordonMark(
                maintenance.requestedBy(),
                terms.reason().isEmpty() ? null : terms.reason(),
                planner.now().truncatedTo(ChronoUnit.SECONDS),
                maintenance.name());
    }

    /** Returns the trouble with each node that could not be marked. */
    Map<String, Wait> holdAll(Progress progress) {
        Map<String, Wait> trouble = new ConcurrentHashMap<>();
        Set<String> names =
                progress.in(NodePhase.Draining).map(NodeProgress::name).collect(toSet());
        List<Node> outdated = nodes().stream()
                .filter(node -> names.contains(node.name()) && patchFor(node).isPresent())
                .toList();
        crew.bench().batches().forEach(outdated, node -> {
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
                .flatMap(name -> scene.cluster().of(Node.KIND).find(name).stream())
                .toList();
    }

    private Optional<ObjectNode> patchFor(Node node) {
        if (!node.heldBy().isEmpty() && !node.heldBy().equals(maintenance.name())) {
            return Optional.empty();
        }
        Hold hold = Hold.on(node).orElseGet(() -> Hold.taking(node, maintenance.name(), Departures.none(scene)));
        hold = hold.with(hold.departures().covering(node.name(), scene, plan));
        if (hold.excludedAt() == null && !Balancers.dependOn(node, scene.cluster(), draining.nodes())) {
            hold = hold.excluding(node, scene.now());
        }
        return NodePatches.hold(node, hold, cordon);
    }
}
