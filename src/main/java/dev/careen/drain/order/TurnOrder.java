package dev.careen.drain.order;

import static java.util.Comparator.comparingInt;
import static java.util.function.Predicate.not;

import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.ReplacementWaits;
import dev.careen.drain.rules.Replicas;
import dev.careen.kube.model.pod.Pod;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Where room is tight, a plan numbers the workloads that must leave first, from 1. Each leaves once those with a lower number have
 * their places, and those with the turn 0 leave after them all.
 */
final class TurnOrder {

    private final DrainContext context;
    private final Predicate<Pod> waitsForOthers;
    private final List<WorkloadBaseline> withTurn;
    private final IdentityHashMap<WorkloadBaseline, Boolean> moving = new IdentityHashMap<>();

    /** A pod that itself {@code waitsForOthers} to leave does not keep its turn, since both would then wait for ever. */
    TurnOrder(DrainContext context, Stream<PreDrainState> ownNodes, Predicate<Pod> waitsForOthers) {
        this.context = context;
        this.waitsForOthers = waitsForOthers;
        this.withTurn = ownNodes.flatMap(node -> node.workloads().stream())
                .filter(baseline -> baseline.turn() > 0)
                .sorted(comparingInt(WorkloadBaseline::turn))
                .toList();
    }

    /** Why the pod must wait, in words that follow its name. */
    Optional<String> holds(Optional<Replicas> workload) {
        if (withTurn.isEmpty()) {
            return Optional.empty();
        }
        String owner = workload.map(replicas -> replicas.owner().uid()).orElse("");
        int turn = withTurn.stream()
                .filter(each -> each.owner().uid().equals(owner))
                .mapToInt(WorkloadBaseline::turn)
                .findFirst()
                .orElse(0);
        return withTurn.stream()
                .filter(earlier ->
                        (turn == 0 || earlier.turn() < turn) && moving.computeIfAbsent(earlier, this::isMoving))
                .findFirst()
                .map(earlier -> "waits, because room is tight and "
                        + earlier.replicas(context.cluster()).ref() + " must find its places first.");
    }

    /** A workload whose replacement has failed has had its turn: it may need one of the others to move. */
    private boolean isMoving(WorkloadBaseline baseline) {
        Replicas replicas = baseline.replicas(context.cluster());
        List<Pod> pods = replicas.pods().filter(not(Pod::isTerminal)).toList();
        boolean stopping = pods.stream()
                .anyMatch(pod -> context.leaving().test(pod) && pod.meta().isTerminating());
        boolean unscheduled = pods.stream()
                .anyMatch(pod -> pod.isActive()
                        && pod.node().isEmpty()
                        && pod.spec().placement().isSimulated()
                        && pod.status().unschedulable().isEmpty());
        if (stopping || unscheduled) {
            return true;
        }
        int needed = replicas.atMostWanted(baseline.ready());
        if (pods.stream().filter(Pod::isActive).count() < needed) {
            return ReplacementWaits.failedCreate(replicas).isEmpty();
        }
        boolean failed = pods.stream().filter(Pod::isReady).count() < needed
                && pods.stream()
                        .noneMatch(pod -> isStarting(pod) && !context.leaving().test(pod))
                && ReplacementWaits.failureOf(replicas).isPresent();
        return !failed && pods.stream().anyMatch(context.leaving().and(not(waitsForOthers)));
    }

    private static boolean isStarting(Pod pod) {
        return pod.isActive()
                && !pod.isReady()
                && !pod.node().isEmpty()
                && pod.status().failure() == null;
    }
}
