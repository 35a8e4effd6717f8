package dev.careen.plan.simulation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Move;
import dev.careen.plan.result.Finding;
import dev.careen.plan.result.FindingCode;
import dev.careen.plan.result.Plan;
import dev.careen.plan.result.Plan.Action;
import dev.careen.plan.result.Plan.NodePlan;
import dev.careen.plan.result.Plan.PodPlan;
import dev.careen.plan.result.Verdict;
import dev.careen.plan.rules.DrainContext;
import dev.careen.plan.rules.Outage;
import dev.careen.plan.rules.PdbEvaluation;
import dev.careen.plan.rules.Replacement;
import dev.careen.plan.rules.Replicas;
import dev.careen.plan.scheduler.Packing;
import dev.careen.plan.scheduler.Scheduler;
import dev.careen.plan.scheduler.SchedulingResult;
import dev.careen.plan.spec.DrainOptions;
import dev.careen.plan.surge.SurgeRules;
import dev.careen.quota.admission.NamespaceQuotas;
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
    private final DrainOptions options;
    private final Map<String, Selector> podSelectors;
    private final Set<String> queued = new HashSet<>();
    private final Map<String, NamespaceQuotas> quotas = new HashMap<>();
    private final List<Finding> findings = new ArrayList<>();
    private final List<NodePlan> nodes = new ArrayList<>();
    private Snapshot cluster;

    Simulation(Planner planner, DrainOptions options, Map<String, Selector> podSelectors) {
        this.podSelectors = podSelectors;
        this.planner = planner;
        this.options = options;
        this.cluster = planner.cluster();
    }

    Plan run(List<List<Node>> batches) {
        batches.forEach(batch -> batch.forEach(node -> queued.add(node.name())));
        for (int i = 0; i < batches.size(); i++) {
            Batch batch = drain(batches.get(i));
            List<Finding> found =
                    Checks.ALL.stream().flatMap(check -> check.inspect(batch)).toList();
            findings.addAll(found);
            for (Node node : batch.nodes()) {
                nodes.add(new NodePlan(node.name(), i + 1, podPlans(node, batch, found)));
            }
            cluster = batch.packing().after();
        }
        List<Finding> folded = Finding.fold(findings.stream().map(finding -> finding.under(options.accept())));
        return new Plan(Verdict.of(folded), folded, nodes);
    }

    private Batch drain(List<Node> out) {
        Set<String> names = out.stream().map(Node::name).collect(toCollection(LinkedHashSet::new));
        names.forEach(queued::remove);
        Snapshot before = cluster;
        Predicate<Node> draining = node -> names.contains(node.name());
        var context = new DrainContext(
                before,
                planner.webhooks(),
                pod -> names.contains(pod.node())
                        && DrainContext.mustLeave(
                                pod, podSelectors.getOrDefault(pod.node(), options.podSelector()), before),
                options.deleteAfter() == null,
                planner.now());
        List<Pod> leaving = names.stream()
                .flatMap(name -> context.leavingFrom(name).stream())
                .toList();

        Snapshot emptied = before;
        Map<String, Replacement> replacements = new LinkedHashMap<>();
        for (Pod pod : leaving) {
            emptied = emptied.without(Pod.KIND, pod.meta().key());
            quotas.put(pod.namespace(), quotasOf(pod).without(pod));
            Replacement.of(pod, before)
                    .filter(any -> !DrainContext.awaitsCompletion(pod))
                    .ifPresent(next -> replacements.put(pod.meta().key(), next));
        }
        var scheduler = new Scheduler(
                before, draining, node -> queued.contains(node.name()), planner.autoscaled(), planner.nodeResources());
        Packing packing = Packing.of(List.copyOf(replacements.values()), emptied, scheduler);
        List<Outage> outages = Outage.among(leaving, context);

        List<Move> moves = new ArrayList<>();
        for (Pod pod : leaving) {
            Optional<Replacement> next =
                    Optional.ofNullable(replacements.get(pod.meta().key()));
            PdbEvaluation pdb = PdbEvaluation.of(pod, before);
            boolean surgeHelps = next.isPresent() && SurgeRules.helps(pod, pdb, outages, context);
            moves.add(new Move(
                    pod,
                    Replicas.subjectOf(pod, before),
                    pdb,
                    next,
                    next.map(replacement -> admit(replacement.pod())).orElse(List.of()),
                    packing.results().getOrDefault(pod.meta().key(), SchedulingResult.NONE),
                    surgeHelps
                            ? new Move.Surge(
                                    true,
                                    SurgeRules.obstacle(pod, context, draining).orElse(""),
                                    options.surge())
                            : Move.Surge.NEEDLESS));
        }
        return new Batch(out, context, moves, outages, packing);
    }

    private List<NamespaceQuotas.Refusal> admit(Pod replacement) {
        List<NamespaceQuotas.Refusal> refusals = quotasOf(replacement).refusals(replacement.spec());
        if (refusals.isEmpty()) {
            quotas.put(replacement.namespace(), quotasOf(replacement).with(replacement.spec()));
        }
        return refusals;
    }

    private NamespaceQuotas quotasOf(Pod pod) {
        return quotas.computeIfAbsent(pod.namespace(), planner::quotasOf);
    }

    private static List<PodPlan> podPlans(Node node, Batch batch, List<Finding> found) {
        Map<String, Move> moves = batch.moves().stream()
                .filter(move -> move.pod().node().equals(node.name()))
                .collect(toMap(Move::key, move -> move));
        List<Finding> refusals = found.stream()
                .filter(finding -> finding.blocks() && finding.code().preventsReplacement())
                .toList();
        return batch.context().podsOn(node.name()).stream()
                .map(pod -> {
                    Move move = moves.get(pod.meta().key());
                    List<FindingCode> strandedBy = refusals.stream()
                            .filter(finding ->
                                    finding.pods().contains(pod.meta().key()))
                            .map(Finding::code)
                            .distinct()
                            .toList();
                    boolean lands = move != null
                            && strandedBy.isEmpty()
                            && !move.scheduled().node().isEmpty();
                    return new PodPlan(
                            pod.namespace(),
                            pod.name(),
                            actionOf(move),
                            lands ? requireNonNull(move).scheduled().node() : null,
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
