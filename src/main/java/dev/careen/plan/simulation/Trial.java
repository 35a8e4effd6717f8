package dev.careen.plan.simulation;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.careen.drain.handover.PodDecision;
import dev.careen.drain.handover.SurgeRules;
import dev.careen.drain.handover.Surges;
import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.Replacement;
import dev.careen.drain.scheduler.Arrivals;
import dev.careen.drain.scheduler.Packing;
import dev.careen.drain.scheduler.Scheduler;
import dev.careen.drain.scheduler.SchedulingResult;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.OwnerReference;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodStatus;
import dev.careen.kube.model.pod.SurgeMark;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Move;
import dev.careen.plan.simulation.BatchOutcome.Involved;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One course that a batch's drain may take, round by round. In each round the pods that the drain's order and their budgets allow leave,
 * and the scheduler then tries every pod that has no node. When no pod may leave, what is still Pending is final.
 */
final class Trial {
    /** A pod in the scheduler's queue. {@code of} is null for one that was Pending already, or was preempted. */
    private record Arrival(Replacement next, @Nullable Move of) {}

    /** What decides the order of arrival. The replacements of the pods with the keys {@code late} come last in their round. */
    record Chance(Random dice, Set<String> late) {}

    private final SimulatedDrain drain;
    private final DrainContext context;
    private final Scheduler scheduler;
    private final Arrivals arrivals;
    private final @Nullable Chance chance;
    private final List<String> turns;
    private final Set<String> remaining = new HashSet<>();
    private final List<Arrival> queue = new ArrayList<>();
    private final Map<String, SchedulingResult> results = new HashMap<>();
    private final Set<String> budgetSpent = new HashSet<>();
    private final BudgetRoom budgets;
    private final List<Pod> givenUp = new ArrayList<>();
    private final Set<String> preempted = new HashSet<>();
    private final Set<Involved> involved = EnumSet.noneOf(Involved.class);

    /** By owner, pods that were Pending before and have found a node. Each makes up for a replacement that finds none. */
    private final Map<String, Deque<SchedulingResult>> spare = new HashMap<>();

    private Snapshot state;
    private boolean orderMatters;

    /** Without {@code chance} the largest pod arrives first and takes the emptiest node, which is quick. */
    Trial(
            SimulatedDrain drain,
            Scheduler scheduler,
            List<Pod> pending,
            Arrivals arrivals,
            List<String> turns,
            @Nullable Chance chance) {
        this.drain = drain;
        this.context = drain.context();
        this.scheduler = scheduler;
        this.arrivals = arrivals;
        this.chance = chance;
        this.turns = turns;
        this.budgets = new BudgetRoom(drain);
        this.state = context.cluster();
        for (Pod pod : pending) {
            queue.add(new Arrival(Replacement.pending(pod), null));
            involved.add(Involved.PENDING);
        }
    }

    BatchOutcome run() {
        for (Move move : drain.moves()) {
            // A pod that is stopping, finishing or being handed over already leaves without a decision.
            if (move.isEvicted() && move.pod().surge() == null) {
                remaining.add(move.key());
            } else {
                end(move.pod());
            }
        }
        // Pods that are Pending already take their room even if none leaves.
        do {
            List<Pod> stopping = next().stream().flatMap(this::leave).toList();
            if (!stopping.isEmpty()) {
                schedule();
                stopping.forEach(
                        pod -> state = state.without(Pod.KIND, pod.meta().key()));
            }
            schedule();
            awaitStoppingPods();
        } while (!remaining.isEmpty());
        // Among pods that are alike, the order decides only whether a Pending pod or a replacement is left over.
        boolean competed = involved.contains(Involved.PENDING) && !queue.isEmpty();
        giveUp();
        return new BatchOutcome(
                        results,
                        budgetSpent,
                        () -> state,
                        orderMatters || competed ? BatchOutcome.Fit.TIGHT : BatchOutcome.Fit.CERTAIN)
                .involving(involved);
    }

    /**
     * A replacement that finds no node waits for the pods that are stopping elsewhere. Pods that were Pending before it
     * compete for the room that those free.
     */
    private void awaitStoppingPods() {
        if (queue.stream().allMatch(arrival -> arrival.of() == null)) {
            return;
        }
        List<Pod> stopping = (involved.contains(Involved.REQUEUED) ? drain.stopping() : drain.stoppingInTheWay())
                .stream()
                        .filter(pod -> state.of(Pod.KIND).find(pod.meta().key()).isPresent())
                        .toList();
        if (stopping.isEmpty()) {
            return;
        }
        involved.add(Involved.STOPPING);
        stopping.forEach(pod -> state = state.without(Pod.KIND, pod.meta().key()));
        Set<String> queued =
                queue.stream().map(arrival -> arrival.next().pod().uid()).collect(toSet());
        List<Pod> hopeful = state.of(Pod.KIND).by(Pod.BY_TROUBLE, Pod.UNSCHEDULED).stream()
                .filter(pod -> !pod.status().unschedulable().isEmpty()
                        && !queued.contains(pod.uid())
                        && pod.spec().placement().isSimulated())
                .filter(pod -> stopping.stream()
                        .flatMap(gone -> state.of(Node.KIND).find(gone.node()).stream())
                        .anyMatch(node -> Scheduler.fits(pod, node, state)))
                .limit(Batch.MOST_PENDING)
                .toList();
        for (Pod pod : hopeful) {
            queue.add(new Arrival(Replacement.pending(pod), null));
            involved.add(Involved.REQUEUED);
            orderMatters = true;
        }
        schedule();
    }

    /** When nothing may leave, the trial gives up on what is Pending and then goes past budgets, to show what comes after. */
    private List<PodDecision> next() {
        List<PodDecision> going = allowed(decisions());
        if (!going.isEmpty() || remaining.isEmpty()) {
            return going;
        }
        giveUp();
        List<PodDecision> decisions = decisions();
        List<Pod> due = decisions.stream()
                .filter(decision -> decision.verb() != PodDecision.Verb.LATER)
                .map(PodDecision::pod)
                .toList();
        due.stream()
                .filter(pod -> !drain.moveOf(pod).surges() && budgets.isSpentFor(pod))
                .forEach(pod -> budgetSpent.add(pod.meta().key()));
        going = allowed(decisions);
        return going.isEmpty() ? due.stream().map(PodDecision::evict).toList() : going;
    }

    /** The drain sees a pod that has no node yet as one that the scheduler has refused. */
    private List<PodDecision> decisions() {
        List<Pod> unplaced = Stream.concat(
                        givenUp.stream(),
                        queue.stream().map(arrival -> arrival.next().pod()))
                .map(pod -> pod.with(PodStatus.UNSCHEDULABLE))
                .toList();
        return drain.decisions(
                unplaced.isEmpty() ? state : state.with(state.of(Pod.KIND).withAll(unplaced)),
                remaining,
                turns,
                givenUp.stream().map(drain::workloadOf).collect(toSet()));
    }

    private List<PodDecision> allowed(List<PodDecision> decisions) {
        List<PodDecision> going = new ArrayList<>();
        for (PodDecision decision : decisions) {
            if (decision.verb() == PodDecision.Verb.SURGE
                    || (decision.verb() == PodDecision.Verb.EVICT && budgets.evict(decision.pod()))) {
                going.add(decision);
            }
        }
        return going;
    }

    /** Returns the old pod if the scheduler sees it beside its replacement for a while, as it stops. */
    private Stream<Pod> leave(PodDecision decision) {
        Pod old = decision.pod();
        Move move = drain.moveOf(old);
        remaining.remove(move.key());
        if (move.arrival().isEmpty()) {
            end(old);
            return Stream.empty();
        }
        queue.add(new Arrival(move.arrival().get(), move));
        if (decision.verb() == PodDecision.Verb.SURGE) {
            SurgeMark mark = Surges.markFor(old, SurgeMark.GUARD, state, context.now());
            state = state.with(Pod.KIND, SurgeRules.whileSurging(old).with(mark).renamed(oldName(old)));
        }
        state = state.without(Pod.KIND, move.key());
        // A StatefulSet creates a member only when the old one is gone, and a claim may be in use until then.
        boolean mayOverlap = decision.verb() == PodDecision.Verb.EVICT
                && !old.isStatefulSetMember()
                && old.claims().isEmpty();
        if (chance == null || !mayOverlap || !chance.dice().nextBoolean()) {
            return Stream.empty();
        }
        Pod stopping = old.renamed(oldName(old)).terminating(context.now());
        state = state.with(Pod.KIND, stopping);
        return Stream.of(stopping);
    }

    /** It stays on record as ended, so that a Service's endpoints are seen to have lost it. */
    private void end(Pod pod) {
        state = state.with(Pod.KIND, pod.on("").with(PodStatus.FAILED));
    }

    /** A pod that finds no node tries again after the others, which it may have an affinity for. */
    private void schedule() {
        if (chance == null) {
            queue.sort(comparing(Arrival::next, Packing.MOST_IMPORTANT_FIRST));
        } else {
            Collections.shuffle(queue, chance.dice());
            Set<String> late = chance.late();
            queue.sort(comparing(
                    arrival -> late.contains(arrival.next().pod().meta().key())));
        }
        for (boolean progress = true; progress && !queue.isEmpty(); ) {
            progress = false;
            Map<List<Object>, SchedulingResult> refused = new HashMap<>();
            List<Arrival> round = List.copyOf(queue);
            queue.clear();
            for (Arrival arrival : round) {
                SchedulingResult result = place(arrival, refused);
                if (arrival.of() != null) {
                    results.put(arrival.of().key(), result);
                }
                if (result.isPlaced(arrival.next().pod())) {
                    bind(arrival, result);
                    refused.clear();
                    progress = true;
                } else {
                    queue.add(arrival);
                }
            }
        }
    }

    /** Pods that are alike get the same refusal, until another is bound. */
    private SchedulingResult place(Arrival arrival, Map<List<Object>, SchedulingResult> refused) {
        Replacement next = arrival.next();
        Pod pod = next.pod();
        SchedulingResult result = refused.computeIfAbsent(
                List.of(ownerOf(pod), pod.claims()),
                any -> scheduler
                        .refuseSurely(next, state)
                        .filter(refusal ->
                                !involved.contains(Involved.REQUEUED) && !involved.contains(Involved.STOPPING))
                        .orElseGet(() -> chance == null
                                ? placeQuickly(next)
                                : scheduler.placeByScore(next, state, chance.dice())));
        Deque<SchedulingResult> siblings = spare.get(ownerOf(pod));
        if (arrival.of() != null && !result.isPlaced(pod) && siblings != null && !siblings.isEmpty()) {
            return siblings.pop();
        }
        return result;
    }

    private SchedulingResult placeQuickly(Replacement next) {
        Optional<SchedulingResult> sure =
                orderMatters || arrivals.areAlike() ? Optional.empty() : scheduler.placeSurely(next, arrivals, state);
        orderMatters |= sure.isEmpty() && !arrivals.areAlike();
        return sure.orElseGet(() -> scheduler.place(next, 1, state));
    }

    private void bind(Arrival arrival, SchedulingResult result) {
        Pod pod = arrival.next().pod();
        Move move = arrival.of();
        for (Pod victim : result.victims()) {
            involved.add(Involved.REQUEUED);
            Optional<Replacement> again = context.replacementOf(victim)
                    .filter(any -> !DrainContext.staysWithNode(victim, state)
                            && preempted.add(victim.meta().key()));
            state = state.with(Pod.KIND, victim.on("").with(again.isPresent() ? PodStatus.PENDING : PodStatus.FAILED));
            again.ifPresent(next -> queue.add(new Arrival(next, null)));
        }
        state = state.with(
                Pod.KIND, landed(pod, result, move == null || move.pod().isReady()));
        if (move != null) {
            budgets.replaced(move.pod());
            removeOldPod(move);
        } else if (result.victims().isEmpty() && !preempted.contains(pod.meta().key())) {
            spare.computeIfAbsent(ownerOf(pod), any -> new ArrayDeque<>()).add(result);
        }
    }

    /** A replacement becomes Ready only if the old pod was. */
    static Pod landed(Pod pod, SchedulingResult result, boolean ready) {
        return pod.on(result.node()).with(result.node().isEmpty() || !ready ? pod.status() : PodStatus.READY);
    }

    private void giveUp() {
        for (Arrival arrival : queue) {
            if (arrival.of() != null) {
                state = state.with(Pod.KIND, arrival.next().pod().with(PodStatus.PENDING));
                givenUp.add(arrival.next().pod());
                removeOldPod(arrival.of());
            }
        }
        queue.removeIf(arrival -> arrival.of() != null);
    }

    private void removeOldPod(Move move) {
        if (move.surges()) {
            state = state.without(Pod.KIND, ObjectMeta.key(move.pod().namespace(), oldName(move.pod())));
        }
    }

    /** The replacement has taken its name. */
    private static String oldName(Pod pod) {
        return pod.name() + " (old)";
    }

    private static String ownerOf(Pod pod) {
        return pod.owner().map(OwnerReference::uid).orElseGet(pod::uid);
    }
}
