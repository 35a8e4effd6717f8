package dev.careen.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.view.Snapshot;
import dev.careen.plan.Plan.Action;
import dev.careen.plan.Plan.NodePlan;
import dev.careen.plan.Plan.PodPlan;
import dev.careen.quota.PodLedger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One drain, played through batch by batch on a private copy of the cluster. */
final class Simulation {
    private final Planner planner;
    private final Terms terms;
    private final Set<String> queued = new HashSet<>();
    private final Map<String, PodLedger> ledgers = new HashMap<>();
    private final List<Finding> findings = new ArrayList<>();
    private final List<NodePlan> nodes = new ArrayList<>();
    private Snapshot cluster;

    Simulation(Planner planner, Terms terms) {
        this.planner = planner;
        this.terms = terms;
        this.cluster = planner.cluster();
    }

    Plan run(List<List<Node>> batches) {
        batches.forEach(batch -> batch.forEach(node -> queued.add(node.name())));
        for (int i = 0; i < batches.size(); i++) {
            Batch batch = drain(batches.get(i));
            List<Finding> found =
                    Check.ALL.stream().flatMap(check -> check.inspect(batch)).toList();
            findings.addAll(found);
            for (Node node : batch.nodes()) {
                nodes.add(new NodePlan(node.name(), i + 1, podPlans(node, batch, found)));
            }
            cluster = batch.packing().after();
        }
        List<Finding> folded = Finding.fold(findings.stream().map(finding -> finding.under(terms.accept())));
        return new Plan(Verdict.of(folded), folded, nodes);
    }

    private Batch drain(List<Node> out) {
        Set<String> names = out.stream().map(Node::name).collect(toCollection(LinkedHashSet::new));
        names.forEach(queued::remove);
        Snapshot before = cluster;
        Predicate<Node> draining = node -> names.contains(node.name());
        var scene = new Scene(
                before,
                planner.webhooks(),
                pod -> names.contains(pod.node()) && Scene.mustLeave(pod, terms.podSelector(), before),
                terms.deleteAfter() == null,
                planner.now());
        List<Pod> leaving =
                names.stream().flatMap(name -> scene.leavingFrom(name).stream()).toList();

        Snapshot emptied = before;
        Map<String, Replacement> replacements = new LinkedHashMap<>();
        for (Pod pod : leaving) {
            emptied = emptied.without(Pod.KIND, pod.meta().key());
            ledgers.put(pod.namespace(), ledger(pod).without(pod));
            Replacement.of(pod, before)
                    .filter(any -> !Scene.awaitsCompletion(pod))
                    .ifPresent(next -> replacements.put(pod.meta().key(), next));
        }
        var scheduler = new Scheduler(
                before, draining, node -> queued.contains(node.name()), planner.autoscaled(), planner.rooms());
        Packing packing = Packing.of(List.copyOf(replacements.values()), emptied, scheduler);
        List<Outage> outages = Outage.among(leaving, scene);

        List<Move> moves = new ArrayList<>();
        for (Pod pod : leaving) {
            Optional<Replacement> next =
                    Optional.ofNullable(replacements.get(pod.meta().key()));
            BudgetStance stance = BudgetStance.of(pod, before);
            boolean surgeHelps = next.isPresent() && Surging.helps(pod, stance, outages, scene);
            moves.add(new Move(
                    pod,
                    Replicas.subjectOf(pod, before),
                    stance,
                    next,
                    next.map(replacement -> admit(replacement.pod())).orElse(List.of()),
                    packing.landings().getOrDefault(pod.meta().key(), Landing.NONE),
                    surgeHelps
                            ? new Move.Surge(
                                    true, Surging.obstacle(pod, scene, draining).orElse(""), terms.surge())
                            : Move.Surge.NEEDLESS));
        }
        return new Batch(out, scene, moves, outages, packing);
    }

    private List<PodLedger.Refusal> admit(Pod replacement) {
        List<PodLedger.Refusal> refusals = ledger(replacement).refusals(replacement.spec());
        if (refusals.isEmpty()) {
            ledgers.put(replacement.namespace(), ledger(replacement).with(replacement.spec()));
        }
        return refusals;
    }

    private PodLedger ledger(Pod pod) {
        return ledgers.computeIfAbsent(pod.namespace(), planner::ledger);
    }

    private static List<PodPlan> podPlans(Node node, Batch batch, List<Finding> found) {
        Map<String, Move> moves = batch.moves().stream()
                .filter(move -> move.pod().node().equals(node.name()))
                .collect(toMap(Move::key, move -> move));
        List<Finding> refusals = found.stream()
                .filter(finding -> finding.blocks() && finding.code().strands())
                .toList();
        return batch.scene().podsOn(node.name()).stream()
                .map(pod -> {
                    Move move = moves.get(pod.meta().key());
                    List<Code> strandedBy = refusals.stream()
                            .filter(finding ->
                                    finding.pods().contains(pod.meta().key()))
                            .map(Finding::code)
                            .distinct()
                            .toList();
                    boolean lands = move != null
                            && strandedBy.isEmpty()
                            && !move.landing().node().isEmpty();
                    return new PodPlan(
                            pod.namespace(),
                            pod.name(),
                            actionOf(move),
                            lands ? requireNonNull(move).landing().node() : null,
                            strandedBy);
                })
                .toList();
    }

    private static Action actionOf(@Nullable Move move) {
        if (move == null) {
            return Action.STAY;
        }
        if (move.surge().happens() || move.pod().surge() != null) {
            return Action.SURGE;
        }
        return move.isEvicted() ? Action.EVICT : Action.WAIT;
    }
}
