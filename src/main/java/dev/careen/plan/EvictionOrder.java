package dev.careen.plan;

import static java.util.Objects.requireNonNull;

import dev.careen.cluster.Text;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Pod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Decides, for one moment of a drain, whose turn it is. A pod goes at once unless one of these holds it, in this order:
 *
 * <ol>
 *   <li>an earlier wave is still on its node;
 *   <li>it is left to finish, or is blocked by a finding that nobody accepted;
 *   <li>a webhook that must admit its replacement is down;
 *   <li>it is the last ready replica of a workload that had several;
 *   <li>it surges, and its replacement is not available yet;
 *   <li>it is the last backend of a webhook that others still need.
 * </ol>
 *
 * Budgets are not among them: the eviction API enforces those. One instance serves one pass over the draining nodes.
 */
public final class EvictionOrder {
    private final Scene scene;
    private final Terms terms;
    private final Map<String, Departures> draining;
    private final Set<String> sentNow = new HashSet<>();
    private final Predicate<Pod> going;
    private final WebhookOrder webhooks;
    private final Map<String, Optional<Pod>> keepers = new HashMap<>();
    private final Set<String> surging = new HashSet<>();

    /**
     * Prepares a pass.
     *
     * @param draining by node, for every maintenance, since a workload may be leaving through several
     * @param underWay says whether a pod's eviction has been sent, which the view may not show yet
     */
    public EvictionOrder(Scene scene, Terms terms, Map<String, Departures> draining, Predicate<Pod> underWay) {
        this.scene = scene;
        this.terms = terms;
        this.draining = draining;
        this.going = underWay;
        this.webhooks =
                new WebhookOrder(scene, terms.accept(), draining, underWay.or(pod -> sentNow.contains(pod.uid())));
    }

    public List<Turn> turnsOn(String node) {
        List<Pod> pods = scene.leavingFrom(node);
        Wave current =
                pods.stream().map(Wave::of).min(Comparator.naturalOrder()).orElse(Wave.ORDINARY);
        Departures departures = requireNonNull(draining.get(node));
        List<Outage> outages = terms.surge() ? Outage.among(pods, scene) : List.of();
        List<Turn> turns = new ArrayList<>();
        for (Pod pod : pods) {
            Turn turn = turnOf(pod, current, departures, outages);
            if (turn.step() == Turn.Step.EVICT) {
                sentNow.add(pod.uid());
            }
            turns.add(turn);
        }
        return turns;
    }

    private Turn turnOf(Pod pod, Wave current, Departures departures, List<Outage> outages) {
        if (pod.meta().isTerminating()) {
            return Turn.waiting(pod, whyNotGone(pod));
        }
        if (Wave.of(pod) != current) {
            return new Turn(
                    pod,
                    Turn.Step.LATER,
                    "is " + pod.spec().priorityClassName() + ", and leaves after the less critical pods.");
        }
        if (pod.isTerminal()) {
            return Turn.evict(pod);
        }
        if (Scene.awaitsCompletion(pod)) {
            return Turn.waiting(pod, "is left to finish.");
        }
        Optional<Replicas> replicas = Replicas.of(pod, scene.cluster());
        return blocker(pod)
                .or(() -> surged(pod, replicas))
                .or(() -> webhooks.downFor(pod, departures))
                .or(() -> replicas.flatMap(workload -> paced(pod, workload)))
                .or(() -> replicas.filter(any -> terms.surge()).flatMap(workload -> surge(pod, workload, outages)))
                .or(() -> webhooks.stillNeeded(pod))
                .orElseGet(() -> Turn.evict(pod));
    }

    private String whyNotGone(Pod pod) {
        if (!pod.meta().finalizers().isEmpty()) {
            return "is being deleted, and is held by the finalizer "
                    + Text.some(pod.meta().finalizers()) + ".";
        }
        return scene.cluster()
                        .of(Node.KIND)
                        .find(pod.node())
                        .filter(node -> node.readiness().equals("Unknown"))
                        .isPresent()
                ? "is evicted, but its stop is unconfirmed: the node is unreachable, and its kubelet does not answer."
                : "is stopping, with a grace period of " + pod.meta().deletionGraceSeconds() + "s.";
    }

    private Optional<Turn> blocker(Pod pod) {
        return Check.ALL.stream()
                .flatMap(check -> check instanceof Check.Guard guard ? guard.guard(pod, scene) : Stream.empty())
                .filter(finding -> finding.under(terms.accept()).blocks())
                .findFirst()
                .map(finding -> Turn.waiting(pod, "is blocked by " + finding.code() + ". " + finding.remedy()));
    }

    private Optional<Turn> surged(Pod pod, Optional<Replicas> replicas) {
        return Optional.ofNullable(pod.surge())
                .map(mark -> Surging.isReplaced(pod, mark, scene)
                        ? Turn.evict(pod)
                        : Turn.waiting(
                                pod,
                                "leaves once its replacement is Ready. "
                                        + Shortfall.causeOf(replicas.orElseThrow(), scene)
                                                .message()));
    }

    private Optional<Turn> paced(Pod pod, Replicas replicas) {
        return keepers.computeIfAbsent(replicas.owner().uid(), uid -> keeperOf(replicas))
                .filter(keeper -> keeper.uid().equals(pod.uid()))
                .map(keeper -> Turn.waiting(
                        pod,
                        "stays until another replica of " + replicas.ref() + " is Ready. "
                                + Shortfall.causeOf(replicas, scene).message()));
    }

    private Optional<Pod> keeperOf(Replicas replicas) {
        boolean hadSeveral = baselinesOf(replicas).anyMatch(baseline -> baseline.ready() > 1)
                || replicas.pods().filter(Pod::isReady).count() > 1;
        boolean hopeless =
                baselinesOf(replicas).anyMatch(baseline -> baseline.isExcused(terms.accept(), scene.cluster()));
        return hadSeveral && !hopeless ? Pacing.keeper(replicas, scene, going) : Optional.empty();
    }

    private Optional<Turn> surge(Pod pod, Replicas replicas, List<Outage> outages) {
        boolean planned = baselinesOf(replicas).anyMatch(Baseline::surges);
        if (surging.contains(replicas.owner().uid())
                || replicas.pods().anyMatch(other -> other.isActive() && other.surge() != null)) {
            return Optional.of(Turn.waiting(pod, "waits while another pod of " + replicas.ref() + " surges."));
        }
        BudgetStance stance = BudgetStance.of(pod, scene.cluster());
        // A budget that this very drain has used up will have room again by itself.
        boolean recovers = !planned && stance.answer() == BudgetStance.Answer.EXHAUSTED;
        if (recovers || going.test(pod) || !Surging.helps(pod, stance, outages, scene)) {
            return Optional.empty();
        }
        Optional<String> obstacle = Surging.obstacle(pod, scene, node -> draining.containsKey(node.name()));
        if (obstacle.isPresent()) {
            // The plan promised no outage, so an eviction is no substitute.
            return obstacle.filter(any -> planned).map(why -> Turn.waiting(pod, "cannot surge now: " + why + "."));
        }
        surging.add(replicas.owner().uid());
        return Optional.of(new Turn(pod, Turn.Step.SURGE, "leaves once its replacement is Ready."));
    }

    private Stream<Baseline> baselinesOf(Replicas replicas) {
        return draining.values().stream()
                .flatMap(departures -> departures.workloads().stream())
                .filter(baseline ->
                        baseline.owner().uid().equals(replicas.owner().uid()));
    }
}
