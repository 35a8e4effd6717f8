package dev.careen.plan.simulation;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodStatus;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Move;
import dev.careen.plan.result.Finding;
import dev.careen.plan.result.FindingCode;
import dev.careen.plan.result.Plan;
import dev.careen.plan.result.Verdict;
import dev.careen.plan.rules.Acceptances;
import dev.careen.plan.rules.DrainContext;
import dev.careen.plan.rules.PdbEvaluation;
import dev.careen.plan.scheduler.Scheduler;
import dev.careen.plan.scheduler.SchedulingResult;
import dev.careen.plan.spec.DrainOptions;
import dev.careen.quota.admission.NamespaceQuotas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One drain, played through batch by batch on a private copy of the cluster. Each batch finds what the last one left. */
final class Simulation {
    private final Planner planner;
    private final DrainOptions options;
    private final Map<String, Selector> podSelectors;
    private final Set<String> queued = new HashSet<>();
    private final Map<String, NamespaceQuotas> quotas = new HashMap<>();
    private final Assumptions assumptions = new Assumptions();
    private final List<Finding> findings = new ArrayList<>();
    private final List<Plan.NodePlan> nodes = new ArrayList<>();
    private Snapshot cluster;

    Simulation(Planner planner, DrainOptions options, Map<String, Selector> podSelectors) {
        this.planner = planner;
        this.options = options;
        this.podSelectors = podSelectors;
        this.cluster = planner.cluster();
    }

    Plan run(List<List<Node>> batches) {
        batches.forEach(batch -> batch.forEach(node -> queued.add(node.name())));
        for (int i = 0; i < batches.size(); i++) {
            BatchSimulation.Result result = drain(batches.get(i));
            findings.addAll(Consequences.withoutRepeats(
                    result.findings().stream()
                            .map(new Acceptances(options, cluster)::apply)
                            .toList(),
                    result));
            assumptions.note(result);
            for (Node node : batches.get(i)) {
                nodes.add(new Plan.NodePlan(node.name(), i + 1, podPlans(node, result)));
            }
            if (i + 1 < batches.size()) {
                quotas.putAll(result.quotas());
                cluster = afterRelease(result);
            }
        }
        List<Finding> folded = Finding.fold(findings.stream());
        return new Plan(Verdict.of(folded), folded, nodes, assumptions.sentences());
    }

    private BatchSimulation.Result drain(List<Node> out) {
        Set<String> names = out.stream().map(Node::name).collect(toSet());
        names.forEach(queued::remove);
        Snapshot before = cluster;
        var context = new DrainContext(
                before,
                planner.webhooks(),
                pod -> names.contains(pod.node())
                        && DrainContext.mustLeave(
                                pod, podSelectors.getOrDefault(pod.node(), options.podSelector()), before),
                options.deleteAfter() == null,
                planner.now(),
                planner.probes());
        return new BatchSimulation(
                        out,
                        options,
                        context,
                        scheduler(names),
                        namespace -> quotas.computeIfAbsent(namespace, planner::quotasOf))
                .run();
    }

    /** The next batch starts once the pods that waited for this one's nodes run. Any other loss stays in its budget. */
    private Snapshot afterRelease(BatchSimulation.Result result) {
        Snapshot after = result.outcome().after();
        for (Move move : result.batch().moves()) {
            if (!move.pod().isReady()
                    || (move.comesBack() && !move.scheduled().node().isEmpty())) {
                continue;
            }
            Snapshot without = after.without(Pod.KIND, move.key());
            Optional<Pod> back = move.replacement()
                    .filter(any -> move.created())
                    .flatMap(next -> {
                        SchedulingResult place = scheduler(Set.of()).place(next, 1, without);
                        return Optional.of(next.pod().on(place.node()).with(PodStatus.READY))
                                .filter(any -> place.isPlaced(next.pod())
                                        && place.victims().isEmpty());
                    });
            if (back.isPresent()) {
                after = after.with(Pod.KIND, back.get());
            } else {
                for (PodDisruptionBudget budget : PdbEvaluation.budgetsOf(move.pod(), after)) {
                    after = after.with(PodDisruptionBudget.KIND, budget.withHealthy(-1));
                }
            }
        }
        return after;
    }

    private Scheduler scheduler(Set<String> draining) {
        return new Scheduler(
                cluster,
                node -> draining.contains(node.name()),
                node -> queued.contains(node.name()),
                planner.autoscaled(),
                planner.nodeResources());
    }

    private static List<Plan.PodPlan> podPlans(Node node, BatchSimulation.Result result) {
        Map<String, Move> moves = result.batch().moves().stream()
                .filter(move -> move.pod().node().equals(node.name()))
                .collect(toMap(Move::key, move -> move));
        return result.batch().context().podsOn(node.name()).stream()
                .map(pod -> {
                    Move move = moves.get(pod.meta().key());
                    List<FindingCode> strandedBy =
                            result.strandedBy().getOrDefault(pod.meta().key(), List.of());
                    String destination = move == null || !strandedBy.isEmpty()
                            ? ""
                            : move.scheduled().node();
                    return new Plan.PodPlan(
                            pod.namespace(),
                            pod.name(),
                            actionOf(move),
                            destination.isEmpty() ? null : destination,
                            strandedBy);
                })
                .toList();
    }

    private static Plan.Action actionOf(@Nullable Move move) {
        if (move == null) {
            return Plan.Action.STAY;
        }
        if (move.surge().happens() || move.pod().surge() != null) {
            return Plan.Action.SURGE;
        }
        return move.isEvicted() ? Plan.Action.EVICT : Plan.Action.WAIT;
    }
}
