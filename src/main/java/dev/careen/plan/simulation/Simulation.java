package dev.careen.plan.simulation;

import static java.util.stream.Collectors.toSet;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.rules.Acceptances;
import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.PdbEvaluation;
import dev.careen.drain.scheduler.Scheduler;
import dev.careen.drain.scheduler.SchedulingResult;
import dev.careen.drain.scheduler.Vacancies;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodStatus;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Move;
import dev.careen.quota.admission.NamespaceQuotas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** One drain, played through batch by batch on a private copy of the cluster. Each batch finds what the last one left. */
final class Simulation {

    private final Planner planner;
    private final DrainOptions options;
    private final Map<String, Selector> podSelectors;
    private final Set<String> queued = new HashSet<>();
    private final Map<String, NamespaceQuotas> quotas = new HashMap<>();
    private final List<Finding> findings = new ArrayList<>();
    private Snapshot cluster;
    private Siblings siblings;

    /** {@code siblings} holds for the planner's cluster and these options. */
    Simulation(Planner planner, DrainOptions options, Map<String, Selector> podSelectors, Siblings siblings) {
        this.planner = planner;
        this.options = options;
        this.podSelectors = podSelectors;
        this.cluster = planner.cluster();
        this.siblings = siblings;
    }

    /** {@code observer} sees how each batch went. */
    List<Finding> run(List<List<Node>> batches, Consumer<BatchSimulation.Result> observer) {
        batches.forEach(batch -> batch.forEach(node -> queued.add(node.name())));
        for (int i = 0; i < batches.size(); i++) {
            batches.get(i).forEach(node -> queued.remove(node.name()));
            List<Node> released = i == 0 ? List.of() : batches.get(i - 1);
            boolean last = i + 1 == batches.size();
            var placing =
                    placing(batches.get(i), new Vacancies(cluster, this::isQueued, released, planner.nodeResources()));
            BatchSimulation.Result result = drain(batches.get(i), last ? placing : readyingTheNext(placing));
            observer.accept(result);
            if (!last) {
                cluster = afterRelease(result);
                siblings = result.outcome().fit() == BatchOutcome.Fit.ONLY_MOVED
                                && !options.run().retire()
                        ? siblings
                        : new Siblings();
            }
        }
        return findings();
    }

    BatchSimulation.Result drain(List<Node> out, Vacancies vacancies) {
        return drain(out, placing(out, vacancies));
    }

    private BatchSimulation.Placing placing(List<Node> out, Vacancies vacancies) {
        return new BatchPlacing(options, scheduler(namesOf(out)), vacancies);
    }

    /** The next batch starts from the cluster that this one leaves, which another core can build while the checks run. */
    private static BatchSimulation.Placing readyingTheNext(BatchSimulation.Placing placing) {
        return (context, moves, pending) ->
                placing.outcome(context, moves, pending).withAfterUnderWay();
    }

    /** Adds the batch's findings, and leaves the cluster as it is. */
    BatchSimulation.Result drain(List<Node> out, BatchSimulation.Placing placing) {
        BatchSimulation.Result result = new BatchSimulation(
                        out,
                        options,
                        contextFor(out),
                        placing,
                        siblings,
                        namespace -> quotas.computeIfAbsent(namespace, planner::quotasOf))
                .run();
        quotas.putAll(result.quotas());
        findings.addAll(Consequences.withoutRepeats(
                result.findings().stream()
                        .map(new Acceptances(options, cluster)::apply)
                        .toList(),
                result));
        return result;
    }

    /** Those of the batches so far, folded. */
    List<Finding> findings() {
        return findings.isEmpty() ? List.of() : Finding.fold(findings.stream());
    }

    private DrainContext contextFor(List<Node> out) {
        Set<String> names = namesOf(out);
        Snapshot before = cluster;
        return planner.context(
                before,
                pod -> names.contains(pod.node())
                        && DrainContext.mustLeave(
                                pod, podSelectors.getOrDefault(pod.node(), options.podSelector()), before),
                options);
    }

    /** The next batch starts once the pods that waited for this one's nodes run. Any other loss stays in its budget. */
    private Snapshot afterRelease(BatchSimulation.Result result) {
        Snapshot after = result.outcome().after().get();
        if (options.run().retire()) {
            for (Node node : result.batch().nodes()) {
                after = after.with(Node.KIND, node.retired(planner.now()));
                // Its DaemonSet and static pods go with it.
                for (Pod pod : after.of(Pod.KIND).by(Pod.BY_NODE, node.name())) {
                    after = after.with(Pod.KIND, pod.with(PodStatus.FAILED));
                }
            }
        }
        for (Move move : result.batch().moves()) {
            if (!move.pod().isReady()
                    || (move.comesBack() && !move.scheduled().node().isEmpty())) {
                continue;
            }
            Snapshot without = after.without(Pod.KIND, move.key());
            Optional<Pod> back = move.arrival().flatMap(next -> {
                SchedulingResult place = scheduler(
                                options.run().retire() ? namesOf(result.batch().nodes()) : Set.of())
                        .place(next, 1, without);
                return Optional.of(next.pod().on(place.node()).with(PodStatus.READY))
                        .filter(any ->
                                place.isPlaced(next.pod()) && place.victims().isEmpty());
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
                this::isQueued,
                planner.autoscaled(),
                planner.nodeResources());
    }

    private boolean isQueued(Node node) {
        return queued.contains(node.name());
    }

    private static Set<String> namesOf(List<Node> nodes) {
        return nodes.stream().map(Node::name).collect(toSet());
    }
}
