package dev.careen.guard;

import dev.careen.drain.act.WorkloadEvents;
import dev.careen.drain.handover.PodChange;
import dev.careen.drain.handover.PodDecision;
import dev.careen.guard.rules.EvictionRequest;
import dev.careen.guard.rules.GuardOrder;
import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.cache.Listener;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.SurgeMark;
import dev.careen.kube.model.service.EndpointSlice;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import dev.careen.reconcile.Leadership;
import dev.careen.reconcile.Leases;
import dev.careen.reconcile.Loop;
import dev.careen.reconcile.Loops;
import dev.careen.reconcile.Reconciler;
import dev.careen.util.Text;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/**
 * On the leader, moves the hand-overs that evictions have asked for, and ends those that nobody wants any more. It also
 * runs while the guard is off, so that turning the guard off leaves no mark.
 */
@Component
@ConditionalOnBooleanProperty(name = "careen.maintenance.enabled", matchIfMissing = true)
final class GuardReconciler implements Reconciler {

    /** One key, because the pods of a workload are decided together. */
    private static final String KEY = "pods";

    private static final Duration BURST = Duration.ofMillis(25);
    private static final Duration WHILE_HOLDING = Duration.ofMillis(250);
    private static final String MAY_LEAVE = "may leave with the next retry.";

    private final ClusterView view;
    private final KubeApi api;
    private final GuardSettings settings;
    private final GuardOrders orders;
    private final GuardWrites writes;
    private final WorkloadEvents events;
    private final Clock clock;
    private final Loop loop;

    GuardReconciler(
            ClusterView view,
            KubeApi api,
            GuardSettings settings,
            GuardOrders orders,
            GuardWrites writes,
            WorkloadEvents events,
            Clock clock,
            Leases leases,
            Loops loops) {
        Leadership leadership = leases.electFor(Leases.MAIN);
        this.view = view;
        this.api = api.onlyWhile(leadership::holds).auditedAs("careen (guard)");
        this.settings = settings;
        this.orders = orders;
        this.writes = writes;
        this.events = events;
        this.clock = clock;
        this.loop = loops.add("guard", leadership, this);
        view.onChange(Pod.KIND, Listener.ofEither(this::changed));
        view.onChange(EndpointSlice.KIND, Listener.ofEither(this::changed));
        view.onChange(PodDisruptionBudget.KIND, Listener.ofEither(this::changed));
    }

    private void changed(KubeObject object) {
        if (!view.snapshot().of(Pod.KIND).by(Pod.GUARDED, object.namespace()).isEmpty()) {
            loop.wake(KEY, BURST);
        }
    }

    @Override
    public Collection<String> keys() {
        return List.of(KEY);
    }

    @Override
    public Optional<Duration> reconcile(String key) {
        Snapshot cluster = view.current();
        Instant now = clock.instant();
        Table<Pod> pods = cluster.of(Pod.KIND);
        List<Pod> held = pods.keys(Pod.GUARDED).stream()
                .flatMap(namespace -> pods.by(Pod.GUARDED, namespace).stream())
                .filter(pod -> !pod.meta().isTerminating())
                .toList();
        GuardOrder order = orders.at(cluster, "", now);
        List<PodChange> changes = new ArrayList<>();
        List<Pod> evictions = new ArrayList<>();
        for (Pod pod : writes.dueAmong(held, now)) {
            Optional<EvictionRequest> request = EvictionRequest.on(pod)
                    .filter(found -> settings.enabled()
                            && found.last().plus(settings.abandonAfter()).isAfter(now));
            if (request.isPresent() && isDraining(cluster.of(Node.KIND).find(pod.node()))) {
                advance(order.lead(pod), request.get(), cluster, now).ifPresent(changes::add);
            } else if (request.isPresent() && isDrainingNow(pod.node())) {
                loop.wake(KEY);
            } else if (pod.isSurgedByGuard()) {
                events.normal(
                        pod,
                        "DrainCalledOff",
                        "Nobody is evicting " + pod.ref() + " any more, so the guard ends its hand-over.");
                PodDecision decision = order.handOver().undo(pod);
                PodChange.of(decision, SurgeMark.GUARD, cluster, now).ifPresent(changes::add);
                if (decision.verb() == PodDecision.Verb.EVICT) {
                    evictions.add(pod);
                }
            } else {
                changes.add(EvictionRequest.forgetting(pod));
            }
        }
        writes.send(changes, evictions, cluster, api);
        return held.isEmpty() ? Optional.empty() : Optional.of(WHILE_HOLDING);
    }

    /** The eviction itself is left to the caller. A pod that a maintenance has surged is that maintenance's to move. */
    private Optional<PodChange> advance(PodDecision decision, EvictionRequest request, Snapshot cluster, Instant now) {
        Pod pod = decision.pod();
        events.normal(
                pod,
                "EvictionHeld",
                "%s is evicting %s from %s. The guard holds that until the pod can leave without an outage."
                        .formatted(request.by(), pod.ref(), pod.node()));
        // A pod that cannot be surged cannot be helped, so it is let go.
        boolean unhelped = decision.verb() == PodDecision.Verb.SURGE && writes.wasRefused(pod);
        boolean free = unhelped || decision.verb() == PodDecision.Verb.EVICT;
        boolean granted = EvictionRequest.isGranted(pod) || (free && pod.surge() == null);
        return PodChange.of(decision, SurgeMark.GUARD, cluster, now)
                .filter(any -> !unhelped && (pod.surge() == null || pod.isSurgedByGuard()))
                .or(() -> EvictionRequest.noting(pod, free ? MAY_LEAVE : Text.oneLine(decision.why(), 600), granted));
    }

    private boolean isDraining(Optional<Node> node) {
        return node.filter(orders::isDraining).isPresent();
    }

    /** The replica that was asked may have seen the cordon before this one. */
    private boolean isDrainingNow(String node) {
        return !node.isEmpty()
                && isDraining(api.find(Resource.NODES.named(node)).map(json -> view.observe(Node.KIND, json)));
    }
}
