package dev.careen.maintenance.step;

import static java.util.stream.Collectors.toSet;

import dev.careen.kube.model.node.Node;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.maintenance.model.MaintenanceStatus;
import dev.careen.maintenance.model.NodePhase;
import dev.careen.plan.spec.DrainOptions;
import dev.careen.plan.spec.NodeBatching;
import dev.careen.util.NotFound;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One look at a maintenance: a pure function from a snapshot and a time to actions and the next status. It returns
 * released nodes, checks on the held ones, starts what may start, drains, and reconciles the marks. Its invariants:
 *
 * <ul>
 *   <li>Actions follow the status as it is stored. So a start, a failure or a deletion is stored in one pass and acted on
 *       in the next, and a crash between the two loses nothing.
 *   <li>The status says Drained or Released only after a live read has confirmed it.
 *   <li>A failed action holds only its own node, whose {@code waitingOn} gives the cause.
 *   <li>What cannot be read is left alone.
 *   <li>Undoing needs no {@link DrainPreconditions}; everything else does.
 * </ul>
 */
public final class Pass {
    static final Duration WHILE_WAITING = Duration.ofSeconds(1);
    private static final Duration WHILE_DRAINING = Duration.ofMillis(250);

    /** Progress short of a milestone is stored at most this often. */
    private static final Duration STATUS_INTERVAL = Duration.ofMillis(750);

    private Pass() {}

    public static PassResult decide(PassInput input, PassMemory memory) {
        Maintenance maintenance = input.maintenance();
        if (maintenance.meta().isTerminating()) {
            return UndoStep.decide(input);
        }
        if (!maintenance.unreadable().isEmpty()) {
            return PassResult.NOTHING;
        }
        if (maintenance.status().phase() == null) {
            return begin(input, memory);
        }
        DrainOptions options = maintenance.options();
        return options == null || maintenance.status().size() == 0
                ? PassResult.NOTHING
                : advance(input, options, maintenance.status(), memory);
    }

    /** Fixes the nodes. A name that matches none is a typo, and fails the whole maintenance before it touches anything. */
    private static PassResult begin(PassInput input, PassMemory memory) {
        Maintenance maintenance = input.maintenance();
        List<String> finalizers = maintenance.meta().finalizers();
        if (!finalizers.contains(Maintenance.FINALIZER)) {
            Action add = new Action.SetFinalizers(
                    maintenance.name(),
                    Stream.concat(finalizers.stream(), Stream.of(Maintenance.FINALIZER))
                            .toList());
            return PassResult.of(
                    Stream.of(add).filter(input::isDue).toList(), Optional.empty(), Optional.of(WHILE_WAITING));
        }
        DrainOptions options = maintenance.options();
        if (options == null) {
            return refuse(maintenance.fault());
        }
        if (!input.seesNodes()) {
            return PassResult.of(List.of(), Optional.empty(), Optional.of(WHILE_WAITING));
        }
        try {
            List<String> names = options.selection().among(input.cluster().of(Node.KIND)).stream()
                    .sorted(NodeBatching.ORDER)
                    .map(Node::name)
                    .toList();
            return advance(input, options, MaintenanceStatus.queueing(names), memory);
        } catch (NotFound noSuchNode) {
            return refuse(String.valueOf(noSuchNode.getMessage()));
        }
    }

    private static PassResult refuse(String why) {
        return PassResult.of(List.of(), Optional.of(MaintenanceStatus.refused(why)), Optional.empty());
    }

    private static PassResult advance(
            PassInput input, DrainOptions options, MaintenanceStatus before, PassMemory memory) {
        Maintenance maintenance = input.maintenance();
        Map<String, DrainTimer> timers = HeldNodesStep.timers(input, memory.timers());

        ReleaseStep.Result release = ReleaseStep.decide(input, MarkReconciler.withoutTrouble(before, maintenance));
        MaintenanceStatus checked = HeldNodesStep.check(input, options, release.status());
        DrainStep.Result drain = DrainStep.decide(input, options, checked, timers, memory);
        StartStep.Result start = StartStep.decide(input, options, drain.status());
        MarkReconciler.Result marks =
                MarkReconciler.decide(input, MarkReconciler.wantedPhases(maintenance, options, start.status()));

        MaintenanceStatus status = marks.addTroubleTo(start.status())
                .concluded(marks.addTroubleTo(start.decision(), start.status()), maintenance.released());
        boolean store = !status.equals(maintenance.status())
                && (status.isMilestoneAfter(maintenance.status())
                        || !memory.statusWritten().isAfter(input.now().minus(STATUS_INTERVAL)));
        boolean over =
                marks.settled() && status.queued().isEmpty() && status.out().isEmpty();
        return new PassResult(
                combine(
                        input,
                        drain.actions(),
                        marks,
                        Stream.concat(release.actions().stream(), start.actions().stream())),
                store ? Optional.of(status) : Optional.empty(),
                new PassMemory(
                        timers,
                        drain.arrivals(),
                        start.decision().plan(),
                        store ? input.now() : memory.statusWritten()),
                drain.namespaces(),
                over
                        ? Optional.empty()
                        : Optional.of(status.count(NodePhase.Draining) > 0 ? WHILE_DRAINING : WHILE_WAITING));
    }

    private static List<Action> combine(
            PassInput input, List<Action> drain, MarkReconciler.Result marks, Stream<Action> reads) {
        // The queue is tainted before the first pod leaves, so that no pod moves to a node that is next.
        Stream<Action> allowed =
                drain.stream().filter(action -> marks.queueTainted() || !(action instanceof Action.OnPod));
        // A hold is written against the version that was read, which a write of the conditions would outdate.
        Set<String> held = drain.stream()
                .filter(action -> action instanceof Action.PatchNode && input.isDue(action))
                .map(Action::target)
                .collect(toSet());
        return Stream.of(allowed, marks.actions().stream().filter(action -> !held.contains(action.target())), reads)
                .flatMap(actions -> actions)
                .filter(input::isDue)
                .toList();
    }
}
