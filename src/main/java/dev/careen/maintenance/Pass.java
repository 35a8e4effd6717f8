package dev.careen.maintenance;

import static java.util.stream.Collectors.toSet;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.maintenance.model.DrainingNodes;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.maintenance.model.MaintenanceStatus;
import dev.careen.maintenance.model.NodePhase;
import dev.careen.maintenance.model.NodeStatus;
import dev.careen.maintenance.model.StartDecision;
import dev.careen.plan.result.Wait;
import dev.careen.plan.simulation.Planner;
import dev.careen.plan.spec.DrainOptions;
import dev.careen.util.Durations;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * One look at a live maintenance: return released nodes, check on the held ones, start what may start, take the next
 * step on each that drains, and bring the marks and the status up to date. It keeps these invariants:
 *
 * <ul>
 *   <li>A start or a deletion is in the status before it happens, written against the version that was read.
 *   <li>The status says Drained or Released only once the node is, in fact.
 *   <li>Undoing needs no open gate; everything else does.
 * </ul>
 */
final class Pass {
    private final DrainOptions options;
    private final Crew crew;
    private final Workbench bench;
    private final Sweeper sweeper;
    private final StatusWriter status;
    private MaintenanceStatus progress;
    private StartDecision starts = StartDecision.NONE;

    Pass(Maintenance maintenance, DrainOptions options, MaintenanceStatus progress, Crew crew) {
        this.options = options;
        this.crew = crew;
        this.bench = crew.bench();
        this.sweeper = new Sweeper(maintenance.name(), crew);
        this.status = new StatusWriter(maintenance, crew);
        this.progress = progress;
    }

    /** Returns when to look again. */
    Optional<Duration> run() {
        progress = new Returns(status.maintenance(), sweeper, bench).applyTo(progress);
        checkHeldNodes();
        // A node that timed out, and whose status could not be stored then, must not be taken again.
        progress =
                progress.withOut(progress.out().stream().map(this::failedIfLate).toList());
        start();
        DrainPreconditions.State gate = bench.gate().state(status.maintenance());
        boolean queueMarked = markQueue();
        if (gate instanceof DrainPreconditions.Open open && queueMarked) {
            drain(open.planner());
        }
        progress = progress.withOut(
                progress.out().stream().map(node -> timed(node, gate)).toList());
        crew.note(progress);
        boolean clean = sweeper.settlePods(
                progress.in(NodePhase.Draining).map(NodeStatus::name).collect(toSet()));
        boolean marked = settleOthers();
        status.writeIfDue(progress.concluded(starts));
        if (!queueMarked || !marked) {
            return Optional.of(Duration.ZERO);
        }
        boolean over = clean && progress.queued().isEmpty() && progress.out().isEmpty();
        return over
                ? Optional.empty()
                : Optional.of(Duration.ofMillis(progress.count(NodePhase.Draining) > 0 ? 250 : 1000));
    }

    private void checkHeldNodes() {
        if (!bench.view().isFresh()) {
            return;
        }
        Snapshot cluster = bench.view().snapshot();
        MaintenanceStatus before = progress;
        for (NodeStatus entry : before.out()) {
            cluster.of(Node.KIND).find(entry.name()).ifPresent(node -> check(entry, node, cluster));
        }
        if (!progress.equals(before)) {
            // Stored before any mark is undone: a crash in between must not lead to a new cordon.
            store();
        }
    }

    private void check(NodeStatus entry, Node node, Snapshot cluster) {
        boolean wasCordoned = entry.is(NodePhase.Drained)
                || (entry.is(NodePhase.Draining)
                        && node.heldBy().equals(status.maintenance().name()));
        if (wasCordoned && !node.cordoned()) {
            progress = progress.with(entry.waiting(List.of())
                    .failed(entry.about("was uncordoned by someone else, so pods may land on it.")));
        } else if (entry.is(NodePhase.Drained)
                && DrainingNodes.podsLeft(node.name(), options, cluster).anyMatch(pod -> !pod.isTerminal())) {
            crew.memoryOf(entry).restart();
            progress = progress.with(entry.in(NodePhase.Draining, List.of()).waiting("has a pod again."));
        }
    }

    private void start() {
        starts = decideStarts();
        if (!starts.nodes().isEmpty()
                && bench.gate().state(status.maintenance()) instanceof DrainPreconditions.Open open
                && open.policy().maxUnavailable() != null) {
            // Another maintenance's start counts against the policy even if its answer was lost and the view lags.
            crew.api().list(Resource.MAINTENANCES.all(), json -> bench.view().observe(Maintenance.KIND, json));
            starts = decideStarts();
        }
        if (starts.nodes().isEmpty()) {
            return;
        }
        Snapshot cluster = bench.view().snapshot();
        Set<String> names = starts.nodes().stream().map(Node::name).collect(toSet());
        Stream<NodeStatus> started = starts.nodes().stream()
                .map(node -> NodeStatus.starting(node, (int)
                        DrainingNodes.podsLeft(node.name(), options, cluster).count()));
        progress = progress.withNodes(
                progress.queued().stream().filter(name -> !names.contains(name)).toList(),
                Stream.concat(progress.out().stream(), started).toList(),
                progress.released());
        store();
    }

    private StartDecision decideStarts() {
        DrainPreconditions.State gate = bench.gate().state(status.maintenance());
        Snapshot cluster = gate instanceof DrainPreconditions.Open open
                ? open.planner().cluster()
                : bench.view().snapshot();
        return new StartRules(status.maintenance(), options, progress, cluster).decide(gate);
    }

    /** Before the first eviction, so that no pod moves to a node that is next. */
    private boolean markQueue() {
        if (progress.queued().isEmpty() || !bench.view().isFresh()) {
            return true;
        }
        if (status.maintenance().progress().phase() == null) {
            store();
        }
        return tolerantly(() -> sweeper.settleNodes(wantedMarks(), NodePhase.Queued::equals));
    }

    private boolean settleOthers() {
        return tolerantly(() -> sweeper.settleNodes(wantedMarks(), phase -> phase != NodePhase.Queued));
    }

    /** The next pass tries again. One node that refuses its marks must not stop the drain, or its clock. */
    private boolean tolerantly(BooleanSupplier marking) {
        try {
            return marking.getAsBoolean();
        } catch (ApiFailure failure) {
            crew.complain(failure);
            return true;
        }
    }

    private Map<String, NodePhase> wantedMarks() {
        Map<String, NodePhase> wanted = new HashMap<>();
        if (!progress.hasFailed()) {
            progress.queued().forEach(name -> wanted.put(name, NodePhase.Queued));
        }
        progress.out().stream()
                .filter(node -> !(node.is(NodePhase.Failed) && options.uncordonOnFailure()))
                .forEach(node -> wanted.put(node.name(), node.phase()));
        return wanted;
    }

    private void drain(Planner planner) {
        crew.note(progress);
        if (progress.count(NodePhase.Draining) == 0) {
            crew.follow(Set.of());
            return;
        }
        Map<String, Wait> trouble =
                new Holder(status.maintenance(), options, crew, planner, starts.plan()).holdAll(progress);
        var drainer = new Drainer(
                status.maintenance(), options, crew, planner, bench.view().snapshot());
        for (NodeStatus entry : progress.in(NodePhase.Draining).toList()) {
            Wait unmarked = trouble.get(entry.name());
            planner.cluster().of(Node.KIND).find(entry.name()).ifPresent(node -> {
                progress = progress.with(
                        unmarked != null ? entry.waiting(List.of(unmarked)) : drainer.advance(entry, node));
            });
        }
        delete(drainer.overdue());
    }

    private void delete(List<Pod> overdue) {
        if (overdue.isEmpty()) {
            return;
        }
        Deleter deleter = new Deleter(status.maintenance(), options, crew);
        progress = deleter.check(overdue, progress);
        status.writeIfDue(progress.concluded(starts));
        deleter.delete();
    }

    private NodeStatus timed(NodeStatus node, DrainPreconditions.State gate) {
        NodeMemory memory = crew.memoryOf(node);
        memory.tick(
                bench.clock().instant(),
                node.is(NodePhase.Draining)
                        && gate instanceof DrainPreconditions.Open
                        && bench.view().lag().isZero());
        if (!node.is(NodePhase.Draining)) {
            return node;
        }
        if (gate instanceof DrainPreconditions.Shut shut) {
            return node.waiting(List.of(shut.why()));
        }
        return failedIfLate(node.withElapsed(memory.storedSeconds()));
    }

    private NodeStatus failedIfLate(NodeStatus node) {
        return node.is(NodePhase.Draining)
                        && !options.timeout().isZero()
                        && crew.memoryOf(node).isPast(options.timeout())
                ? node.failed(node.about(
                        "was not drained within its timeout of " + Durations.format(options.timeout()) + "."))
                : node;
    }

    private void store() {
        status.write(progress.concluded(starts));
    }
}
