package dev.careen.maintenance;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.cache.Listener;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.meta.Names;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.workload.FailedCreate;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import dev.careen.maintenance.model.ClusterPolicy;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.maintenance.model.MaintenanceStatus;
import dev.careen.plan.spec.DrainOptions;
import dev.careen.plan.spec.NodeBatching;
import dev.careen.reconcile.Leadership;
import dev.careen.reconcile.Leases;
import dev.careen.reconcile.Loop;
import dev.careen.reconcile.Loops;
import dev.careen.reconcile.Poller;
import dev.careen.reconcile.Reconciler;
import dev.careen.util.Json;
import dev.careen.util.NotFound;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Carries out maintenances on the leader. Its keys are names: those of maintenances, and those found in marks on nodes
 * and pods, so that a mark is undone even if its maintenance is gone. One worker serves them all, which is what keeps
 * two maintenances from taking the last free place under the policy.
 */
@Component
@ConditionalOnBooleanProperty(name = "careen.maintenance.enabled", matchIfMissing = true)
final class MaintenanceReconciler implements Reconciler {
    private record Assignment(String uid, Crew crew) {}

    private final Workbench bench;
    private final ClusterView view;
    private final Leadership leadership;
    private final Loop loop;
    private final Map<String, Assignment> assignments = new ConcurrentHashMap<>();

    MaintenanceReconciler(Workbench bench, Leases leases, Loops loops, Poller<ClusterPolicy> policies) {
        this.bench = bench;
        this.view = bench.view();
        this.leadership = leases.standFor(Leases.MAIN);
        this.loop = loops.add("maintenance", leadership, this);
        view.require(FailedCreate.KIND);
        view.onChange(Maintenance.KIND, Listener.ofEither(maintenance -> loop.wake(maintenance.name())));
        view.onChange(Node.KIND, Listener.ofEither(node -> node.markedBy().forEach(this::wakeSoon)));
        view.onChange(Pod.KIND, Listener.ofEither(this::podChanged));
        view.onChange(
                PodDisruptionBudget.KIND,
                Listener.ofEither(budget -> followers(budget.namespace()).forEach(loop::wake)));
        view.onRefill(kind -> loop.wakeAll());
        policies.onChange(loop::wakeAll);
    }

    private void podChanged(Pod pod) {
        Snapshot cluster = view.snapshot();
        String holder = cluster.of(Node.KIND).find(pod.node()).map(Node::heldBy).orElse("");
        if (!holder.isEmpty() && wasLastToStop(pod, cluster)) {
            loop.wake(holder);
        }
        Stream.of(holder, pod.markedBy()).filter(name -> !name.isEmpty()).forEach(this::wakeSoon);
        followers(pod.namespace()).forEach(this::wakeSoon);
    }

    /** Then the node may be drained, or the next wave due. */
    private static boolean wasLastToStop(Pod pod, Snapshot cluster) {
        return pod.meta().isTerminating()
                && cluster.of(Pod.KIND).by(Pod.BY_NODE, pod.node()).stream()
                        .noneMatch(other -> other.meta().isTerminating());
    }

    private void wakeSoon(String name) {
        Assignment assignment = assignments.get(name);
        loop.wake(name, assignment == null ? Crew.BURST : assignment.crew().burst());
    }

    private Stream<String> followers(String namespace) {
        return assignments.entrySet().stream()
                .filter(each -> each.getValue().crew().follows(namespace))
                .map(Map.Entry::getKey);
    }

    @Override
    public Collection<String> keys() {
        Snapshot cluster = view.snapshot();
        Set<String> names = new HashSet<>(cluster.of(Node.KIND).keys(Node.BY_MAINTENANCE));
        names.addAll(cluster.of(Pod.KIND).keys(Pod.BY_MAINTENANCE));
        cluster.of(Maintenance.KIND).all().forEach(maintenance -> names.add(maintenance.name()));
        return names;
    }

    @Override
    public Duration resync() {
        return Duration.ofSeconds(30);
    }

    @Override
    public Optional<Duration> reconcile(String name) {
        Snapshot cluster = view.snapshot();
        Table<Maintenance> maintenances = cluster.of(Maintenance.KIND);
        Maintenance maintenance = maintenances.find(name).orElse(null);
        if (maintenance == null) {
            assignments.remove(name);
            return maintenances.isKnown() && Names.isSubdomain(name) && keys().contains(name)
                    ? sweepAfter(name)
                    : Optional.empty();
        }
        Crew crew = crewOf(maintenance);
        if (maintenance.meta().isTerminating()) {
            return undo(maintenance, crew);
        }
        if (maintenance.progress().phase() == null) {
            return begin(maintenance, crew);
        }
        DrainOptions options = maintenance.options();
        return options == null || maintenance.progress().size() == 0
                ? Optional.empty()
                : new Pass(maintenance, options, maintenance.progress(), crew).run();
    }

    /** Fixes the nodes. A name that matches none is a typo, and fails the whole maintenance before it touches anything. */
    private Optional<Duration> begin(Maintenance maintenance, Crew crew) {
        if (!maintenance.meta().finalizers().contains(Maintenance.FINALIZER)) {
            setFinalizers(
                    maintenance,
                    crew,
                    Stream.concat(maintenance.meta().finalizers().stream(), Stream.of(Maintenance.FINALIZER)));
            return Optional.of(Duration.ZERO);
        }
        DrainOptions options = maintenance.options();
        String fault = maintenance.fault();
        if (options != null) {
            try {
                List<String> names = options.selection().among(view.current().known(Node.KIND)).stream()
                        .sorted(NodeBatching.ORDER)
                        .map(Node::name)
                        .toList();
                return new Pass(maintenance, options, MaintenanceStatus.queueing(names), crew).run();
            } catch (NotFound noSuchNode) {
                fault = String.valueOf(noSuchNode.getMessage());
            }
        }
        new StatusWriter(maintenance, crew).write(MaintenanceStatus.refused(fault));
        return Optional.empty();
    }

    private Optional<Duration> undo(Maintenance maintenance, Crew crew) {
        var sweeper = new Sweeper(maintenance.name(), crew);
        boolean podsReturned = sweeper.settlePods(Set.of());
        bench.parallel().forEach(maintenance.progress().out(), node -> sweeper.letGo(node.name()));
        if (!sweeper.settleNodes(Map.of(), any -> true)) {
            return Optional.of(Duration.ZERO);
        }
        if (!podsReturned) {
            return Optional.of(Duration.ofSeconds(1));
        }
        if (maintenance.meta().finalizers().contains(Maintenance.FINALIZER)) {
            setFinalizers(
                    maintenance,
                    crew,
                    maintenance.meta().finalizers().stream().filter(name -> !name.equals(Maintenance.FINALIZER)));
            bench.events()
                    .normal(
                            Resource.MAINTENANCES,
                            maintenance,
                            "Undone",
                            "Maintenance " + maintenance.name() + " was deleted, and its marks are undone");
        }
        return Optional.empty();
    }

    /** Marks whose maintenance lost its finalizer, or that were written just as it ended. */
    private Optional<Duration> sweepAfter(String name) {
        Optional<JsonNode> live = bench.api().find(Resource.MAINTENANCES.named(name));
        if (live.isPresent()) {
            view.observe(Maintenance.KIND, live.get());
            return Optional.empty();
        }
        var sweeper = new Sweeper(name, new Crew(name, "careen", bench, leadership, delay -> {}));
        boolean done = sweeper.settlePods(Set.of());
        return sweeper.settleNodes(Map.of(), any -> true) && done
                ? Optional.empty()
                : Optional.of(Duration.ofSeconds(1));
    }

    private void setFinalizers(Maintenance maintenance, Crew crew, Stream<String> finalizers) {
        ObjectNode patch = maintenance.meta().guardedPatch();
        patch.withObject("/metadata").set("finalizers", Json.tree(finalizers.toList()));
        try {
            view.observe(Maintenance.KIND, crew.api().mergePatch(maintenance.address(), patch));
        } catch (ApiFailure failure) {
            if (!failure.isNotFound()) {
                throw failure;
            }
        }
    }

    private Crew crewOf(Maintenance maintenance) {
        String name = maintenance.name();
        String uid = maintenance.meta().uid();
        Assignment assignment = assignments.get(name);
        if (assignment == null || !assignment.uid().equals(uid)) {
            assignment = new Assignment(
                    uid, new Crew(name, maintenance.requestedBy(), bench, leadership, delay -> loop.wake(name, delay)));
            assignments.put(name, assignment);
        }
        return assignment.crew();
    }
}
