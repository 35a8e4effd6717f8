package dev.careen.plan;

import dev.careen.admission.Webhook;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.view.Snapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Keeps a webhook's backend from being down while pods that it must admit are being replaced. */
final class WebhookOrder {
    private final Scene scene;
    private final Set<Code> accepted;
    private final Map<String, Departures> draining;
    private final Predicate<Pod> going;
    /** The webhooks whose every backend is leaving. */
    private final Map<Webhook, Outage> endangered = new LinkedHashMap<>();

    private final List<Webhook> down;

    WebhookOrder(Scene scene, Set<Code> accepted, Map<String, Departures> draining, Predicate<Pod> going) {
        this.scene = scene;
        this.accepted = accepted;
        this.draining = draining;
        this.going = going;
        scene.webhooks()
                .all()
                .forEach(webhook -> Optional.ofNullable(webhook.service())
                        .flatMap(service -> Outage.of(service, scene))
                        .ifPresent(outage -> endangered.put(webhook, outage)));
        this.down = scene.webhooks()
                .all()
                .filter(webhook -> WebhookDown.isDown(webhook, scene.cluster()))
                .toList();
    }

    /** A pod waits for a webhook that went down during the drain, unless the caller accepted that it stays down. */
    Optional<Turn> downFor(Pod pod, Departures departures) {
        if (accepted.contains(Code.WEBHOOK_DOWN)
                || baselines().anyMatch(baseline -> baseline.strandedBy().contains(Code.WEBHOOK_LAST_BACKEND))) {
            return Optional.empty();
        }
        Stream<Webhook> goingDown = endangered.entrySet().stream()
                .filter(each -> !each.getValue().involves(pod)
                        && each.getValue().backends().stream().allMatch(going))
                .map(Map.Entry::getKey);
        return Stream.concat(down.stream(), goingDown)
                .filter(webhook -> departures.webhooks().contains(webhook.id()) && scene.isAskedAbout(webhook, pod))
                .findFirst()
                .map(webhook -> Turn.waiting(
                        pod,
                        "waits until the webhook " + webhook.name()
                                + ", which must admit its move, has a ready backend again."));
    }

    /** A last backend goes after the pods that need it. Those of a later wave wait for its replacement instead. */
    Optional<Turn> stillNeeded(Pod pod) {
        return endangered.entrySet().stream()
                .filter(each ->
                        each.getValue().involves(pod) && !each.getValue().isPacedBy(pod, scene))
                .map(Map.Entry::getKey)
                .filter(webhook -> hasPodsToAdmit(webhook, Wave.of(pod)) || hasReplacementsToAdmit(webhook))
                .findFirst()
                .map(webhook -> Turn.waiting(
                        pod,
                        "is the last backend of the webhook " + webhook.name()
                                + ", and leaves after the pods that it must admit."));
    }

    private boolean hasPodsToAdmit(Webhook webhook, Wave wave) {
        return draining.keySet().stream()
                .flatMap(node -> scene.leavingFrom(node).stream())
                .filter(other -> other.isActive() && Wave.of(other).compareTo(wave) <= 0)
                .filter(other -> endangered.values().stream().noneMatch(outage -> outage.involves(other)))
                .anyMatch(other -> scene.isAskedAbout(webhook, other));
    }

    private boolean hasReplacementsToAdmit(Webhook webhook) {
        Snapshot cluster = scene.cluster();
        return baselines()
                .filter(baseline -> !baseline.isExcused(accepted, cluster))
                .filter(baseline -> Replicas.workload(baseline.namespace(), baseline.owner(), cluster)
                        .filter(workload -> webhook.admitsPod(
                                scene.namespaceLabels(baseline.namespace()),
                                workload.template().labels()))
                        .isPresent())
                .anyMatch(baseline -> {
                    Replicas replicas = baseline.replicas(cluster);
                    return replicas.pods().filter(Pod::isActive).count() < replicas.atMostWanted(baseline.ready());
                });
    }

    private Stream<Baseline> baselines() {
        return draining.values().stream().flatMap(departures -> departures.workloads().stream());
    }
}
