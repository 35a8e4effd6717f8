package dev.careen.maintenance;

import static java.util.stream.Collectors.toSet;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.workload.JobFailurePolicy;
import dev.careen.kube.model.workload.Workload;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.maintenance.eviction.Evictions;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.maintenance.model.MaintenanceStatus;
import dev.careen.maintenance.model.NodePhase;
import dev.careen.maintenance.model.NodeStatus;
import dev.careen.plan.spec.DrainOptions;
import dev.careen.reconcile.Leadership;
import dev.careen.util.DeduplicatingLogger;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The leader's hands for one maintenance: it outlives the passes, and holds what they remember. */
final class Crew {
    /** How long a wake waits for others to join it. */
    static final Duration BURST = Duration.ofMillis(25);

    private static final Duration BURST_PER_POD = Duration.ofMillis(3);

    private final String name;
    private final Workbench bench;
    private final Leadership leadership;
    private final Consumer<Duration> wake;
    private final Map<String, NodeMemory> nodes = new HashMap<>();
    private final KubeApi api;
    private final Marker marker;
    private final DeduplicatingLogger problems;
    private volatile Set<String> namespaces = Set.of();
    private volatile Set<String> stopped = Set.of();
    private volatile Duration burst = BURST;
    private Instant lastWrite = Instant.MIN;

    Crew(String name, String requestedBy, Workbench bench, Leadership leadership, Consumer<Duration> wake) {
        this.name = name;
        this.bench = bench;
        this.leadership = leadership;
        this.wake = wake;
        this.api = bench.api()
                .auditedAs(requestedBy + " (maintenance " + name + ")")
                .onlyWhile(leadership::holds);
        this.problems = new DeduplicatingLogger(Crew.class, "Writing the marks of maintenance " + name);
        this.marker = new Marker(name, api, bench.view(), bench.clock());
    }

    Workbench bench() {
        return bench;
    }

    /** The service's account, which writes nothing once the Lease is lost. */
    KubeApi api() {
        return api;
    }

    Marker marker() {
        return marker;
    }

    NodeMemory memoryOf(NodeStatus node) {
        return nodes.computeIfAbsent(node.name(), any -> new NodeMemory(node));
    }

    /** Called before any mark is undone, so that evictions still queued for a failed node are dropped. */
    void note(MaintenanceStatus progress) {
        nodes.keySet().retainAll(progress.out().stream().map(NodeStatus::name).collect(toSet()));
        stopped = progress.out().stream()
                .filter(node -> !node.is(NodePhase.Draining))
                .map(NodeStatus::name)
                .collect(toSet());
        int podsLeft = progress.in(NodePhase.Draining)
                .mapToInt(node -> node.total() - node.gone())
                .sum();
        burst = Collections.max(List.of(BURST, BURST_PER_POD.multipliedBy(podsLeft)));
    }

    /** The more pods are left, the thicker their events come, and the more a pass costs. The timer caps it. */
    Duration burst() {
        return burst;
    }

    void follow(Set<String> ofLeavingPods) {
        namespaces = ofLeavingPods;
    }

    boolean follows(String namespace) {
        return namespaces.contains(namespace);
    }

    void complain(ApiFailure failure) {
        if (!failure.isConflict()) {
            problems.raise(failure);
        }
    }

    boolean wroteSince(Instant moment) {
        return lastWrite.isAfter(moment);
    }

    void wrote(Instant now) {
        lastWrite = now;
    }

    Evictions.Order evictionOrder(DrainOptions options) {
        return new Evictions.Order(
                api,
                options.gracePeriodSeconds(),
                this::stillDrains,
                this::announce,
                urgent -> wake.accept(urgent ? Duration.ZERO : burst));
    }

    /** For a pod that surged and has lost its ReplicaSet. That is undoing, which is always allowed. */
    Evictions.Order cleanUpOrder() {
        return new Evictions.Order(api, null, pod -> leadership.holds(), pod -> {}, urgent -> {});
    }

    boolean stillDrains(Pod pod) {
        Snapshot cluster = bench.view().snapshot();
        return !stopped.contains(pod.node())
                && cluster.of(Node.KIND)
                        .find(pod.node())
                        .filter(node -> node.cordoned() && node.heldBy().equals(name))
                        .isPresent()
                && cluster.of(Maintenance.KIND)
                        .find(name)
                        .filter(latest -> latest.draining().anyMatch(pod.node()::equals)
                                && bench.gate().state(latest) instanceof DrainPreconditions.Open)
                        .isPresent()
                && leadership.holds();
    }

    void announce(Pod pod) {
        boolean ourJob = pod.owner()
                .filter(owner -> owner.is(Resource.JOBS))
                .flatMap(owner -> bench.view().snapshot().of(Workload.JOBS).find(pod.namespace(), owner.name()))
                .map(Workload::job)
                .filter(JobFailurePolicy::isRunByCareen)
                .isPresent();
        if (ourJob && pod.isActive() && pod.markedBy().isEmpty() && stillDrains(pod)) {
            marker.announceEviction(pod);
        }
    }
}
