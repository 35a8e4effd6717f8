package dev.careen.maintenance;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.careen.cluster.api.ApiFailure;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.Ref;
import dev.careen.cluster.view.Snapshot;
import dev.careen.plan.Baseline;
import dev.careen.plan.Departures;
import dev.careen.plan.EvictionOrder;
import dev.careen.plan.Planner;
import dev.careen.plan.Scene;
import dev.careen.plan.Shortfall;
import dev.careen.plan.Surging;
import dev.careen.plan.Terms;
import dev.careen.plan.Turn;
import dev.careen.plan.Wait;
import java.util.ArrayList;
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
    private final Terms terms;
    private final Crew crew;
    private final Evictions evictions;
    private final Scene scene;
    private final Map<String, Hold> holds;
    private final EvictionOrder order;
    private final List<Pod> overdue = new ArrayList<>();

    /** {@code planner} must be the one that the holds were brought up to date with; {@code marked} shows those holds. */
    Drainer(Maintenance maintenance, Terms terms, Crew crew, Planner planner, Snapshot marked) {
        this.maintenance = maintenance;
        this.terms = terms;
        this.crew = crew;
        this.evictions = crew.bench().evictions();
        Draining draining = Draining.in(planner.cluster());
        this.scene = draining.scene(planner, terms);
        this.holds = draining.holds(marked);
        Map<String, Departures> departures = holds.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, each -> each.getValue().departures()));
        this.order = new EvictionOrder(scene, terms, departures, evictions::isUnderWay);
        crew.follow(maintenance
                .draining()
                .flatMap(node -> Stream.ofNullable(departures.get(node)))
                .flatMap(each -> each.workloads().stream())
                .map(Baseline::namespace)
                .collect(toSet()));
    }

    /** The pods that eviction could not move within {@code deleteAfter}. */
    List<Pod> overdue() {
        return overdue;
    }

    NodeProgress advance(NodeProgress before, Node node) {
        Hold hold = holds.get(node.name());
        if (hold == null || !hold.maintenance().equals(maintenance.name())) {
            return before.waiting(
                    hold == null ? "is being cordoned." : "is held by maintenance " + hold.maintenance() + ".");
        }
        List<Pod> pods = scene.leavingFrom(node.name());
        NodeProgress progress = before.withRemaining(pods.size());
        Optional<Ref> returning = crew.memoryOf(before).keepsReturning(pods, hold.departures(), scene.cluster());
        if (returning.isPresent()) {
            return progress.failed(new Wait(
                    returning.get(),
                    returning.get() + " keeps putting its pods back on " + node.name() + ", despite the cordon."));
        }
        Optional<Wait> balancers = Balancers.waitFor(node, hold, crew.bench().settings(), scene.now());
        if (balancers.isPresent()) {
            return progress.waiting(List.of(balancers.get()));
        }
        List<Wait> ofPods = act(order.turnsOn(node.name()), crew.memoryOf(before));
        List<Shortfall> shortfalls = Shortfall.after(node.name(), hold.departures(), scene, terms);
        List<Wait> attached = hold.departures().attachedTo(node.name(), scene);
        List<Wait> causes = Stream.concat(shortfalls.stream().map(Shortfall::cause), attached.stream())
                .toList();
        if (pods.isEmpty() && attached.isEmpty() && shortfalls.stream().allMatch(Shortfall::excused)) {
            return isEmptyNow(node) ? progress.in(NodePhase.Drained, causes) : progress;
        }
        int forPods = NodeProgress.MOST_WAITS - Math.min(ROOM_FOR_CAUSES, causes.size());
        return progress.waiting(
                Stream.concat(ofPods.stream().limit(forPods), causes.stream()).toList());
    }

    private List<Wait> act(List<Turn> turns, NodeMemory memory) {
        boolean pastDeleteAfter = terms.deleteAfter() != null && memory.isPast(terms.deleteAfter());
        Map<Boolean, List<Pod>> due = turns.stream()
                .filter(turn -> turn.step() == Turn.Step.EVICT)
                .map(Turn::pod)
                .collect(Collectors.partitioningBy(pod -> pastDeleteAfter && evictions.onlyDeletionIsLeft(pod)));
        overdue.addAll(due.getOrDefault(true, List.of()));
        evictions.send(due.getOrDefault(false, List.of()), scene.cluster(), crew.evictionOrder(terms));
        List<Wait> surges = crew.bench()
                .batches()
                .map(
                        turns.stream()
                                .filter(turn -> turn.step() == Turn.Step.SURGE)
                                .toList(),
                        this::surge);
        Stream<Wait> others = turns.stream()
                .filter(turn -> turn.step() != Turn.Step.SURGE)
                .sorted(comparing(turn -> turn.step() == Turn.Step.LATER))
                .limit(NodeProgress.MOST_WAITS)
                .map(turn -> turn.step() == Turn.Step.EVICT ? evictions.explain(turn, scene.cluster()) : turn.asWait());
        return Stream.concat(surges.stream(), others).toList();
    }

    private Wait surge(Turn turn) {
        try {
            crew.marker().surge(turn.pod(), Surging.markFor(turn.pod(), maintenance.name(), scene));
            return turn.asWait();
        } catch (ApiFailure failure) {
            return new Wait(turn.pod().ref(), turn.pod().ref() + " cannot surge: " + failure.getMessage());
        }
    }

    /** The view may be a moment behind a pod that was bound just before the cordon. */
    private boolean isEmptyNow(Node node) {
        List<Pod> present = new ArrayList<>();
        crew.api()
                .list(
                        Resource.PODS.all().with("fieldSelector", "spec.nodeName=" + node.name()),
                        json -> present.add(crew.bench().view().observe(Pod.KIND, json)));
        return present.stream().noneMatch(scene.leaving());
    }
}
