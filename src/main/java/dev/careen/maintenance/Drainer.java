package dev.careen.maintenance;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.maintenance.eviction.Evictions;
import dev.careen.maintenance.marks.Hold;
import dev.careen.maintenance.marks.PreDrainState;
import dev.careen.maintenance.marks.WorkloadBaseline;
import dev.careen.maintenance.model.DrainingNodes;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.maintenance.model.NodePhase;
import dev.careen.maintenance.model.NodeStatus;
import dev.careen.maintenance.order.EvictionDecision;
import dev.careen.maintenance.order.EvictionOrder;
import dev.careen.maintenance.order.MissingReplicas;
import dev.careen.plan.result.Wait;
import dev.careen.plan.rules.DrainContext;
import dev.careen.plan.simulation.Planner;
import dev.careen.plan.spec.DrainOptions;
import dev.careen.plan.surge.SurgeRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes the next step on each node that is draining: surge, evict, and see whether it is drained. */
final class Drainer {
    /** Of a node's ten lines, what is kept for the causes behind the waiting pods. */
    private static final int ROOM_FOR_CAUSES = 4;

    private final Maintenance maintenance;
    private final DrainOptions options;
    private final Crew crew;
    private final Evictions evictions;
    private final DrainContext context;
    private final Map<String, Hold> holds;
    private final EvictionOrder order;
    private final List<Pod> overdue = new ArrayList<>();

    /** {@code planner} must be the one that the holds were brought up to date with; {@code marked} shows those holds. */
    Drainer(Maintenance maintenance, DrainOptions options, Crew crew, Planner planner, Snapshot marked) {
        this.maintenance = maintenance;
        this.options = options;
        this.crew = crew;
        this.evictions = crew.bench().evictions();
        DrainingNodes draining = DrainingNodes.in(planner.cluster());
        this.context = draining.context(planner, options);
        this.holds = new HashMap<>();
        draining.nodes()
                .forEach(name ->
                        marked.of(Node.KIND).find(name).flatMap(Hold::on).ifPresent(hold -> holds.put(name, hold)));
        Map<String, PreDrainState> departures = holds.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, each -> each.getValue().departures()));
        this.order = new EvictionOrder(context, options, departures, evictions::isUnderWay);
        crew.follow(maintenance
                .draining()
                .flatMap(node -> Stream.ofNullable(departures.get(node)))
                .flatMap(each -> each.workloads().stream())
                .map(WorkloadBaseline::namespace)
                .collect(toSet()));
    }

    /** The pods that eviction could not move within {@code deleteAfter}. */
    List<Pod> overdue() {
        return overdue;
    }

    NodeStatus advance(NodeStatus before, Node node) {
        Hold hold = holds.get(node.name());
        if (hold == null || !hold.maintenance().equals(maintenance.name())) {
            return before.waiting(
                    hold == null ? "is being cordoned." : "is held by maintenance " + hold.maintenance() + ".");
        }
        List<Pod> pods = context.leavingFrom(node.name());
        NodeStatus progress = before.withRemaining(pods.size());
        Optional<Ref> returning = crew.memoryOf(before).keepsReturning(pods, hold.departures(), context.cluster());
        if (returning.isPresent()) {
            return progress.failed(new Wait(
                    returning.get(),
                    returning.get() + " keeps putting its pods back on " + node.name() + ", despite the cordon."));
        }
        Optional<Wait> balancers = Balancers.waitFor(node, hold, crew.bench().settings(), context.now());
        if (balancers.isPresent()) {
            return progress.waiting(List.of(balancers.get()));
        }
        List<Wait> ofPods = act(order.turnsOn(node.name()), crew.memoryOf(before));
        List<MissingReplicas> shortfalls = MissingReplicas.after(node.name(), hold.departures(), context, options);
        List<Wait> attached = hold.departures().attachedTo(node.name(), context);
        List<Wait> causes = Stream.concat(shortfalls.stream().map(MissingReplicas::cause), attached.stream())
                .toList();
        if (pods.isEmpty() && attached.isEmpty() && shortfalls.stream().allMatch(MissingReplicas::excused)) {
            return isEmptyNow(node) ? progress.in(NodePhase.Drained, causes) : progress;
        }
        int forPods = NodeStatus.MOST_WAITS - Math.min(ROOM_FOR_CAUSES, causes.size());
        return progress.waiting(
                Stream.concat(ofPods.stream().limit(forPods), causes.stream()).toList());
    }

    private List<Wait> act(List<EvictionDecision> turns, NodeMemory memory) {
        boolean pastDeleteAfter = options.deleteAfter() != null && memory.isPast(options.deleteAfter());
        Map<Boolean, List<Pod>> due = turns.stream()
                .filter(decision -> decision.step() == EvictionDecision.Step.EVICT)
                .map(EvictionDecision::pod)
                .collect(Collectors.partitioningBy(pod -> pastDeleteAfter && evictions.onlyDeletionIsLeft(pod)));
        overdue.addAll(due.getOrDefault(true, List.of()));
        evictions.send(due.getOrDefault(false, List.of()), context.cluster(), crew.evictionOrder(options));
        List<Wait> surges = crew.bench()
                .parallel()
                .map(
                        turns.stream()
                                .filter(decision -> decision.step() == EvictionDecision.Step.SURGE)
                                .toList(),
                        this::surge);
        Stream<Wait> others = turns.stream()
                .filter(decision -> decision.step() != EvictionDecision.Step.SURGE)
                .sorted(comparing(decision -> decision.step() == EvictionDecision.Step.LATER))
                .limit(NodeStatus.MOST_WAITS)
                .map(decision -> decision.step() == EvictionDecision.Step.EVICT
                        ? evictions.explain(decision, context.cluster())
                        : decision.asWait());
        return Stream.concat(surges.stream(), others).toList();
    }

    private Wait surge(EvictionDecision decision) {
        try {
            crew.marker().surge(decision.pod(), SurgeRules.markFor(decision.pod(), maintenance.name(), context));
            return decision.asWait();
        } catch (ApiFailure failure) {
            return new Wait(decision.pod().ref(), decision.pod().ref() + " cannot surge: " + failure.getMessage());
        }
    }

    /** The view may be a moment behind a pod that was bound just before the cordon. */
    private boolean isEmptyNow(Node node) {
        List<Pod> present = new ArrayList<>();
        crew.api()
                .list(
                        Resource.PODS.all().with("fieldSelector", "spec.nodeName=" + node.name()),
                        json -> present.add(crew.bench().view().observe(Pod.KIND, json)));
        return present.stream().noneMatch(context.leaving());
    }
}
