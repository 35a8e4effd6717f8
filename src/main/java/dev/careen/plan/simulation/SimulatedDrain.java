package dev.careen.plan.simulation;

import static java.util.Objects.requireNonNull;

import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.handover.PodDecision;
import dev.careen.drain.handover.SurgeObstacle;
import dev.careen.drain.order.Drainer;
import dev.careen.drain.order.EvictionOrder;
import dev.careen.drain.order.PreDrainState;
import dev.careen.drain.order.WorkloadBaseline;
import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.Replicas;
import dev.careen.drain.scheduler.StoppingPods;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Move;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.util.function.SingletonSupplier;

/**
 * Asks the drain's own {@link EvictionOrder} about the states of a {@link Trial}, with the baselines that a maintenance
 * would have recorded at its start.
 */
final class SimulatedDrain {

    /** The checks report these. A plan goes on as if they were accepted, so that it also shows what comes after. */
    private static final Set<FindingCode> REPORTED = Set.of(
            FindingCode.NO_PLACE,
            FindingCode.ADMISSION_REFUSES,
            FindingCode.SURGE_NOT_POSSIBLE,
            FindingCode.QUORUM_AT_RISK);

    private static final SurgeObstacle NOT_PLANNED =
            new SurgeObstacle(SurgeObstacle.Cause.BY_DESIGN, "it is not planned");

    private final DrainContext context;
    private final Map<String, Move> moves = new LinkedHashMap<>();
    private final Map<String, PreDrainState> before = new LinkedHashMap<>();
    private final Drainer drainer;
    private final SingletonSupplier<List<Pod>> stoppingInTheWay = SingletonSupplier.of(this::findStoppingInTheWay);

    SimulatedDrain(DrainContext batch, DrainOptions options, List<Move> leaving) {
        leaving.forEach(move -> moves.put(move.key(), move));
        this.context =
                batch.at(batch.cluster(), pod -> moves.containsKey(pod.meta().key()));
        PreDrainState none = PreDrainState.none(context);
        leaving.forEach(
                move -> before.computeIfAbsent(move.pod().node(), node -> none.covering(node, context, this::planned)));
        this.drainer = new Drainer(
                options.acceptingOnly(REPORTED),
                before.keySet(),
                any -> false,
                any -> Stream.empty(),
                pod -> moveOf(pod).surge().happens() ? Optional.empty() : Optional.of(NOT_PLANNED));
    }

    DrainContext context() {
        return context;
    }

    Collection<Move> moves() {
        return moves.values();
    }

    Move moveOf(Pod pod) {
        return requireNonNull(moves.get(pod.meta().key()));
    }

    /** The pods that are no part of this drain, and will soon leave their places. */
    List<Pod> stopping() {
        return context.cluster().of(Pod.KIND).by(Pod.BY_TROUBLE, Pod.STOPPING).stream()
                .filter(pod -> !context.leaving().test(pod)
                        && StoppingPods.freesItsPlace(pod, context.cluster(), context.now()))
                .toList();
    }

    /** Those of them that a replacement may have to wait for. */
    List<Pod> stoppingInTheWay() {
        return stoppingInTheWay.obtain();
    }

    private List<Pod> findStoppingInTheWay() {
        return stopping().stream()
                .filter(pod -> moves().stream()
                        .flatMap(move -> move.arrival().stream())
                        .anyMatch(next -> StoppingPods.mayBeInTheWayOf(pod, next.pod(), context.cluster())))
                .toList();
    }

    /** The UID of its workload, or of the pod. */
    String workloadOf(Pod pod) {
        return Replicas.of(pod, context.cluster())
                .map(replicas -> replicas.owner().uid())
                .orElseGet(pod::uid);
    }

    /**
     * What the drain would decide in this state.
     *
     * @param remaining the keys of the pods that have not left
     * @param turns the workloads that leave first, in their order
     * @param stranded the workloads whose replacements have been given up on
     */
    List<PodDecision> decisions(Snapshot state, Set<String> remaining, List<String> turns, Set<String> stranded) {
        Map<String, PreDrainState> draining = new HashMap<>();
        before.forEach((node, start) -> draining.put(
                node,
                new PreDrainState(
                        start.workloads().stream()
                                .map(each -> each.with(
                                        stranded.contains(each.owner().uid())
                                                ? List.of(FindingCode.NO_PLACE)
                                                : each.strandedBy(),
                                        turns.indexOf(each.owner().uid()) + 1))
                                .toList(),
                        start.volumes(),
                        start.webhooks())));
        var order = new EvictionOrder(
                context.at(state, pod -> remaining.contains(pod.meta().key())), drainer, draining);
        return before.keySet().stream()
                .flatMap(node -> order.decisionsOn(node).stream())
                .toList();
    }

    /** A replacement that is never created is waited for no more than one that admission refuses. */
    private WorkloadBaseline.Planned planned(List<Pod> pods) {
        List<Move> replicas = pods.stream().map(this::moveOf).toList();
        return new WorkloadBaseline.Planned(
                replicas.stream().anyMatch(Move::surges),
                false,
                replicas.stream().anyMatch(move -> move.arrival().isPresent())
                        ? List.of()
                        : List.of(FindingCode.ADMISSION_REFUSES),
                0);
    }
}
