package dev.careen.maintenance.pass;

import static java.util.stream.Collectors.toSet;

import dev.careen.drain.finding.Wait;
import dev.careen.drain.handover.HandOver;
import dev.careen.drain.handover.PodDecision;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.maintenance.marks.Hold;
import dev.careen.maintenance.marks.NodePatches;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.maintenance.pass.action.Action;
import dev.careen.maintenance.pass.action.ActionResults;
import dev.careen.maintenance.pass.steps.Retries;
import dev.careen.maintenance.status.MaintenanceStatus;
import dev.careen.maintenance.status.NodePhase;
import dev.careen.maintenance.status.NodeStatus;
import dev.careen.maintenance.status.QueueWait;
import dev.careen.maintenance.status.StartDecision;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Makes the marks that bear a maintenance's name agree with its stored status. Holds are written by {@link CordonStage}. */
final class MarkReconciler {
    /**
     * What is left to do about the marks.
     *
     * @param trouble by node, why a mark on it or on one of its pods cannot be changed
     * @param settled whether nothing is left
     */
    record Result(List<Action> actions, Map<String, Wait> trouble, boolean queueTainted, boolean settled) {
        MaintenanceStatus addTroubleTo(MaintenanceStatus status) {
            return status.withEachOut(node -> Optional.ofNullable(trouble.get(node.name()))
                    .map(wait -> {
                        List<Wait> waits = new ArrayList<>(node.waitingOn());
                        // The reason for a failure stays first.
                        waits.add(node.is(NodePhase.Failed) ? Math.min(1, waits.size()) : 0, wait);
                        return node.waiting(waits);
                    })
                    .orElse(node));
        }

        StartDecision addTroubleTo(StartDecision starts, MaintenanceStatus status) {
            Stream<QueueWait> ofQueued = status.queued().stream()
                    .flatMap(node -> Stream.ofNullable(trouble.get(node)).map(wait -> QueueWait.of(node, wait)))
                    .limit(NodeStatus.MOST_WAITS);
            return new StartDecision(
                    starts.nodes(),
                    starts.plan(),
                    Stream.concat(starts.waits().stream(), ofQueued).toList(),
                    starts.needsRelease());
        }
    }

    /** Keeps a pass short while a large pool is marked or unmarked. */
    private static final int MOST_NODES_IN_A_PASS = 200;

    /** The nodes that are next. Evictions wait for their taints, and a draining pass marks no more than this many. */
    private static final int HEAD_OF_QUEUE = 32;

    private final PassInput input;
    private final String maintenance;
    private final List<Action> actions = new ArrayList<>();
    private final Map<String, Wait> trouble = new HashMap<>();
    private final Set<String> head;
    private final int mostActions;
    private boolean queueTainted = true;
    private boolean settled = true;

    private MarkReconciler(PassInput input) {
        this.input = input;
        this.maintenance = input.maintenance().name();
        MaintenanceStatus stored = input.maintenance().status();
        this.head = stored.queued().stream().limit(HEAD_OF_QUEUE).collect(toSet());
        this.mostActions =
                stored.count(NodePhase.Draining) > 0 ? stored.out().size() + HEAD_OF_QUEUE : MOST_NODES_IN_A_PASS;
    }

    /** By node. Only the Drained condition runs ahead of the stored status, so that it is there when a caller is told. */
    static Map<String, NodePhase> wantedPhases(PassInput input, DrainOptions options, MaintenanceStatus next) {
        Maintenance stored = input.maintenance();
        Map<String, NodePhase> wanted = new LinkedHashMap<>();
        stored.status().out().stream()
                .filter(node -> !returnsAfterFailure(stored, options, node))
                .filter(entry -> input.node(entry.name())
                        .filter(node -> Retries.mustLoseItsHold(stored, entry, node))
                        .isEmpty())
                .forEach(node -> wanted.put(node.name(), node.phase()));
        next.in(NodePhase.Drained).forEach(node -> wanted.put(node.name(), NodePhase.Drained));
        if (!stored.status().hasFailed()) {
            stored.status().queued().forEach(name -> wanted.put(name, NodePhase.Queued));
        }
        stored.released().forEach(wanted::remove);
        return wanted;
    }

    /** A node on which a step has begun is not returned to service unless a person releases it. */
    static boolean returnsAfterFailure(Maintenance stored, DrainOptions options, NodeStatus node) {
        return node.is(NodePhase.Failed)
                && options.uncordonOnFailure()
                && stored.runbook().drained().stream()
                        .noneMatch(step -> node.run().step(step.name()).attempt() > 0);
    }

    /** A node that is not in {@code wanted} should bear no mark, other than the hold of one whose kubelet is awaited. */
    static Result decide(PassInput input, Map<String, NodePhase> wanted, KubeletCheck kubelets) {
        var marks = new MarkReconciler(input);
        Stream.of(
                        input.maintenance().status().out().stream().map(NodeStatus::name),
                        input.maintenance().status().queued().stream().limit(HEAD_OF_QUEUE),
                        input.cluster().of(Node.KIND).by(Node.BY_MAINTENANCE, marks.maintenance).stream()
                                .map(Node::name),
                        wanted.keySet().stream())
                .flatMap(names -> names)
                .distinct()
                .flatMap(name -> input.node(name).stream())
                .forEach(node -> marks.reconcile(node, wanted.getOrDefault(node.name(), NodePhase.Released), kubelets));
        Set<String> draining = input.maintenance().draining().collect(toSet());
        input.cluster().of(Pod.KIND).by(Pod.BY_MAINTENANCE, marks.maintenance).stream()
                .filter(pod -> !pod.meta().isTerminating())
                .forEach(pod -> marks.reconcile(pod, draining.contains(pod.node())));
        return new Result(marks.actions, marks.trouble, marks.queueTainted, marks.settled);
    }

    /** Trouble is filed under the maintenance, which tells it from a node's other waits. */
    static MaintenanceStatus withoutTrouble(MaintenanceStatus status, Maintenance maintenance) {
        return status.withEachOut(node -> node.waiting(node.waitingOn().stream()
                .filter(wait -> !maintenance.ref().equals(wait.subject()))
                .toList()));
    }

    private void reconcile(Node node, NodePhase phase, KubeletCheck kubelets) {
        boolean queued = phase == NodePhase.Queued;
        boolean held = !queued && phase != NodePhase.Released;
        Optional<String> unreadable = held
                ? Optional.of(Marks.HOLD).filter(any -> Hold.isUnreadableOn(node))
                : NodePatches.obstacleToUndo(node, maintenance);
        if (unreadable.isPresent()) {
            report(
                    node.name(),
                    "Node " + node.name() + " has an annotation " + unreadable.get()
                            + " that this version of Careen cannot read, so it is left alone. Run the version that wrote it, or remove the annotation and uncordon the node by hand.");
            settled = false;
            return;
        }
        if (queued && !input.seesNodes()) {
            return;
        }
        boolean staysCordoned = kubelets.keepsCordoned(node.name());
        settled &= !staysCordoned;
        // ReleaseStage says what a released node waits for.
        if (input.maintenance().meta().isTerminating()
                || !input.maintenance().released().contains(node.name())) {
            kubelets.waitOf(node.name())
                    .ifPresent(wait -> report(
                            node.name(), wait.message() + " To return it anyway: kubectl uncordon " + node.name()));
        }
        Optional<Action> patch = held || staysCordoned
                ? Optional.empty()
                : (input.maintenance().retires(node.name())
                                ? NodePatches.retired(node, maintenance)
                                : NodePatches.unheld(node, maintenance, queued))
                        .map(json -> new Action.PatchNode(node.name(), json));
        // Conditions are only information, so nothing waits for one that cannot be written.
        Optional<Action> conditions = NodePatches.conditions(node, maintenance, phase, input.now())
                .<Action>map(json -> new Action.PublishConditions(node.name(), json))
                .filter(input::isDue);
        Optional<ActionResults.Failure> failure =
                patch.flatMap(any -> input.results().failure(Action.PatchNode.class, node.name()));
        failure.ifPresent(cause -> report(node.name(), "Careen " + cause.message()));
        queueTainted &= !queued || !head.contains(node.name()) || patch.isEmpty() || failure.isPresent();
        settled &= patch.isEmpty() && conditions.isEmpty();
        // One write a pass. A node that returns to service loses its conditions first, so that it never says Drained.
        Optional<Action> due = patch.filter(input::isDue);
        boolean patchFirst = queued
                || input.results()
                        .failure(Action.PublishConditions.class, node.name())
                        .isPresent();
        if (actions.size() < mostActions) {
            (patchFirst ? due.or(() -> conditions) : conditions.or(() -> due)).ifPresent(actions::add);
        }
    }

    /** On a draining node this only undoes, which also happens during a pause. Elsewhere it ends the hand-over. */
    private void reconcile(Pod pod, boolean draining) {
        settled &= draining;
        // A pod that was given back during its eviction would make its ReplicaSet delete the replacement as well.
        if (input.isEvictionUnderWay(pod) || (draining && pod.surge() == null)) {
            return;
        }
        DrainOptions options = input.maintenance().options();
        var handOver = new HandOver(
                input.cluster(),
                options == null ? DrainOptions.CONNECTION_DRAIN : options.connectionDrain(),
                input.now());
        PodDecision decision = draining ? handOver.next(pod) : handOver.undo(pod);
        if (!draining || decision.verb().isUndo()) {
            String why = PodActions.explain(input, decision);
            if (!decision.verb().isUndo() || !why.equals(decision.why())) {
                report(pod.node(), pod.ref() + " " + why);
            }
            // A stale view may show a replacement that has failed since.
            if (decision.verb().isUndo() || input.view() != PassInput.ViewState.STALE) {
                Optional<Action> action = decision.verb() == PodDecision.Verb.EVICT
                        ? Optional.of(new Action.Evict(pod, true))
                        : PodActions.changeFor(input, decision);
                action.ifPresent(actions::add);
            }
        }
    }

    private void report(String node, String message) {
        trouble.putIfAbsent(node, new Wait(input.maintenance().ref(), message));
    }
}
