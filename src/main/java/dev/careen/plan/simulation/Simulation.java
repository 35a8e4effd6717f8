package dev.careen.plan.simulation;

import static java.util.stream.Collectors.toSet;

import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodStatus;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Move;
import dev.careen.plan.result.Finding;
import dev.careen.plan.rules.Acceptances;
import dev.careen.plan.rules.DrainContext;
import dev.careen.plan.rules.PdbEvaluation;
import dev.careen.plan.scheduler.Scheduler;
import dev.careen.plan.scheduler.SchedulingResult;
import dev.careen.plan.scheduler.Vacancies;
import dev.careen.plan.spec.DrainOptions;
import dev.careen.quota.admission.NamespaceQuotas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One drain, played through batch by batch on a private copy of the cluster. Each batch finds what the last one left. */
final class Simulation {
    private final Planner planner;
    private final DrainOptions options;
    private final Map<String, Selector> podSelectors;
    private final Set<String> queued = new HashSet<>();
    private final Map<String, NamespaceQuotas> quotas = new HashMap<>();
    private Snapshot cluster;
    private BatchSimulation.@Nullable Recall recall;

    Simulation(Planner planner, DrainOptions options, Map<String, Selector> podSelectors) {
        this.planner = planner;
        this.options = options;
        this.podSelectors = podSelectors;
        this.cluster = planner.cluster();
    }

    /** Starts from what drains with the same options, and with no node queued, have worked out about the planner's cluster. */
    Simulation recalling(BatchSimulation.Recall earlier) {
        this.recall = earlier;
        return this;
    }

    /** Returns the findings, folded. {@code observer} sees how each batch went. */
    List<Finding> run(List<List<Node>> batches, Consumer<BatchSimulation.Result> observer) {
        batches.forEach(batch -> batch.forEach(node -> queued.add(node.name())));
        List<Finding> findings = new ArrayList<>();
        Siblings siblings = new Siblings();
        for (int i = 0; i < batches.size(); i++) {
            BatchSimulation.Result result = drain(batches.get(i), siblings);
            findings.addAll(Consequences.withoutRepeats(
                    result.findings().stream()
                            .map(new Acceptances(options, cluster)::apply)
                            .toList(),
                    result));
            observer.accept(result);
            if (i + 1 < batches.size()) {
                quotas.putAll(result.quotas());
                cluster = afterRelease(result);
                siblings = result.outcome().onlyMoved() ? siblings : new Siblings();
            }
        }
        return findings.isEmpty() ? List.of() : Finding.fold(findings.stream());
    }

    private BatchSimulation.Result drain(List<Node> out, Siblings siblings) {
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
                        recall != null
                                ? recall
                                : new BatchSimulation.Recall(
                                        siblings,
                                        new Vacancies(
                                                before, node -> queued.contains(node.name()), planner.nodeResources())),
                        namespace -> quotas.computeIfAbsent(namespace, planner::quotasOf))
                .run();
    }

    /** The next batch starts once the pods that waited for this one's nodes run. Any other loss stays in its budget. */
    private Snapshot afterRelease(BatchSimulation.Result result) {
        Snapshot after = result.outcome().after().get();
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
}
