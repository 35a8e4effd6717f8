package dev.careen.drain.order;

import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.handover.PodDecision;
import dev.careen.drain.rules.Acceptances;
import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.EvictionWave;
import dev.careen.drain.rules.Outage;
import dev.careen.drain.rules.Replicas;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.webhook.Webhook;
import dev.careen.kube.snapshot.Endpoints;
import dev.careen.kube.snapshot.Snapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Keeps a webhook's backend from being down while pods that it must admit are being replaced. */
final class WebhookOrder {
    private final DrainContext context;
    private final Acceptances accepted;
    private final Map<String, PreDrainState> draining;
    private final Set<String> own;
    private final Predicate<Pod> going;
    /** The webhooks whose every backend is leaving. */
    private final Map<Webhook, Outage> losingBackends = new LinkedHashMap<>();

    private final List<Webhook> down;

    WebhookOrder(
            DrainContext context,
            Acceptances accepted,
            Map<String, PreDrainState> draining,
            Set<String> own,
            Predicate<Pod> going) {
        this.own = own;
        this.context = context;
        this.accepted = accepted;
        this.draining = draining;
        this.going = going;
        context.webhooks()
                .all()
                .forEach(webhook -> Optional.ofNullable(webhook.service())
                        .flatMap(service -> Outage.of(service, context))
                        .ifPresent(outage -> losingBackends.put(webhook, outage)));
        this.down = context.webhooks()
                .all()
                .filter(webhook -> Endpoints.isDown(webhook, context.cluster()))
                .toList();
    }

    /** A pod waits for a webhook that went down during the drain, unless the caller accepted that it stays down. */
    Optional<PodDecision> downFor(Pod pod, PreDrainState before) {
        if ((down.isEmpty() && losingBackends.isEmpty()) || accepted.covers(FindingCode.WEBHOOK_DOWN, pod)) {
            return Optional.empty();
        }
        Stream<Webhook> goingDown = losingBackends.entrySet().stream()
                .filter(each -> !each.getValue().involves(pod)
                        && each.getValue().backends().stream().allMatch(going))
                .map(Map.Entry::getKey);
        return Stream.concat(down.stream(), goingDown)
                .filter(webhook -> before.webhooks().contains(webhook.id())
                        && context.isAskedAbout(webhook, pod)
                        && !staysDown(webhook))
                .findFirst()
                .map(webhook -> PodDecision.waiting(
                        pod,
                        "waits until the webhook " + webhook.name()
                                + ", which must admit its move, has a ready backend again."));
    }

    /** A last backend goes after the pods that need it. Those of a later wave wait for its replacement instead. */
    Optional<PodDecision> stillNeeded(Pod pod) {
        return losingBackends.entrySet().stream()
                .filter(each ->
                        each.getValue().involves(pod) && !each.getValue().isPacedBy(pod, context))
                .map(Map.Entry::getKey)
                .filter(webhook -> hasPodsToAdmit(webhook, EvictionWave.of(pod)) || hasReplacementsToAdmit(webhook))
                .findFirst()
                .map(webhook -> PodDecision.waiting(
                        pod,
                        "is the last backend of the webhook " + webhook.name()
                                + ", and leaves after the pods that it must admit."));
    }

    /** Whether this maintenance's caller accepted that this very webhook's backend cannot come back. */
    private boolean staysDown(Webhook webhook) {
        Optional<Service> service = Optional.ofNullable(webhook.service())
                .flatMap(ref -> context.cluster().of(Service.KIND).find(ref.key()));
        return service.isPresent()
                && own.stream()
                        .flatMap(node -> Stream.ofNullable(draining.get(node)))
                        .flatMap(state -> state.workloads().stream())
                        .filter(baseline -> baseline.strandedBy().contains(FindingCode.WEBHOOK_LAST_BACKEND)
                                && baseline.isExcused(accepted)
                                && baseline.namespace().equals(service.get().namespace()))
                        .anyMatch(
                                baseline -> Replicas.workload(baseline.namespace(), baseline.owner(), context.cluster())
                                        .map(workload -> service.get()
                                                .selector()
                                                .matches(workload.template().labels()))
                                        .orElse(true));
    }

    private boolean hasPodsToAdmit(Webhook webhook, EvictionWave wave) {
        return draining.keySet().stream()
                .flatMap(node -> context.leavingFrom(node).stream())
                .filter(other -> other.isActive() && EvictionWave.of(other).compareTo(wave) <= 0)
                .filter(other -> losingBackends.values().stream().noneMatch(outage -> outage.involves(other)))
                .anyMatch(other -> context.isAskedAbout(webhook, other));
    }

    private boolean hasReplacementsToAdmit(Webhook webhook) {
        Snapshot cluster = context.cluster();
        return baselines()
                .filter(baseline -> !baseline.isExcused(accepted))
                .filter(baseline -> Replicas.workload(baseline.namespace(), baseline.owner(), cluster)
                        .filter(workload -> webhook.admitsPod(
                                context.namespaceLabels(baseline.namespace()),
                                workload.template().labels()))
                        .isPresent())
                .anyMatch(baseline -> {
                    Replicas replicas = baseline.replicas(cluster);
                    return replicas.pods().filter(Pod::isActive).count() < replicas.atMostWanted(baseline.ready());
                });
    }

    private Stream<WorkloadBaseline> baselines() {
        return draining.values().stream().flatMap(before -> before.workloads().stream());
    }
}
