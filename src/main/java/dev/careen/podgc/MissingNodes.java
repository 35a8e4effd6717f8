package dev.careen.podgc;

import static java.util.stream.Collectors.toSet;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Knows since when each node that still has pods has been missing. A node may just be registering again. */
@Component
final class MissingNodes {
    private final ClusterView view;
    private final ParallelCalls parallel;
    private final Clock clock;
    private final Duration length;
    private final Map<String, Instant> missingSince = new ConcurrentHashMap<>();

    MissingNodes(ClusterView view, ParallelCalls parallel, Clock clock, PodGcSettings settings) {
        this.view = view;
        this.parallel = parallel;
        this.clock = clock;
        this.length = settings.quarantine();
        view.require(Pod.KIND, Node.KIND);
        view.onChange(Node.KIND, this::nodeChanged);
        view.onChange(Pod.KIND, this::podChanged);
    }

    /** The nodes of these pods that have been missing for long enough, and that the API server confirms are gone. */
    Set<String> goneNodes(KubeApi api, Snapshot cluster, CollectionPolicy policy) {
        Table<Node> nodes = cluster.of(Node.KIND);
        Table<Pod> pods = cluster.known(Pod.KIND);
        Instant now = clock.instant();
        List<String> due = pods.keys(Pod.BY_NODE).stream()
                .filter(node -> nodes.isKnown() && nodes.find(node).isEmpty())
                .filter(node -> !missingSince
                        .computeIfAbsent(node, any -> now)
                        .plus(length)
                        .isAfter(now))
                .filter(node -> pods.by(Pod.BY_NODE, node).stream()
                        .anyMatch(pod -> policy.covers(pod) && !CollectablePod.isOnlyHeld(pod)))
                .toList();
        return parallel.map(due, node -> confirmed(api, node)).stream()
                .flatMap(Optional::stream)
                .collect(toSet());
    }

    private Optional<String> confirmed(KubeApi api, String node) {
        try {
            if (api.find(Resource.NODES.named(node)).isEmpty()) {
                return Optional.of(node);
            }
        } catch (ApiFailure failure) {
            if (failure.isForbidden()) {
                // That says nothing about the node, and one caller must not delay the others.
                return Optional.empty();
            }
        }
        missingSince.put(node, clock.instant());
        return Optional.empty();
    }

    private void nodeChanged(@Nullable Node before, @Nullable Node after) {
        if (after != null) {
            missingSince.remove(after.name());
        } else if (before != null && hasPods(before.name())) {
            missingSince.put(before.name(), clock.instant());
        }
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        if (after != null
                && !after.node().isEmpty()
                && view.snapshot().of(Node.KIND).find(after.node()).isEmpty()) {
            missingSince.putIfAbsent(after.node(), clock.instant());
        } else if (before != null && missingSince.containsKey(before.node()) && !hasPods(before.node())) {
            missingSince.remove(before.node());
        }
    }

    private boolean hasPods(String node) {
        return !view.snapshot().of(Pod.KIND).by(Pod.BY_NODE, node).isEmpty();
    }
}
