package dev.careen.podgc;

import static java.util.Comparator.comparing;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.DeleteOptions;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.reconcile.Leadership;
import dev.careen.reconcile.Throttle;
import dev.careen.reconcile.Timing;
import dev.careen.util.Json;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Deletes collectable pods, a bounded batch at a bounded rate, and each pod by its UID. */
@Component
final class Collector {
    private static final int BATCH = 1000;

    private record Attempt(CollectablePod garbage, @Nullable ApiFailure failure) {}

    private final ClusterView view;
    private final MissingNodes quarantine;
    private final ParallelCalls parallel;
    private final Clock clock;
    private final Throttle throttle;
    private final Cache<String, Boolean> refused = Caffeine.newBuilder()
            .maximumSize(100_000)
            .expireAfterWrite(Duration.ofHours(1))
            .build();

    Collector(ClusterView view, MissingNodes quarantine, ParallelCalls parallel, Clock clock, PodGcSettings settings) {
        this.view = view;
        this.quarantine = quarantine;
        this.parallel = parallel;
        this.clock = clock;
        this.throttle = new Throttle(settings.rate(), Timing.REAL);
    }

    /** One pod's failure does not stop the others, but an API server in trouble does. If all fail, it throws. */
    CollectionResult collect(KubeApi api, CollectionPolicy policy, Leadership leadership) {
        Snapshot cluster = view.current();
        List<CollectablePod> garbage = refusedLast(
                CollectablePod.in(cluster, policy, quarantine.goneNodes(api, cluster, policy), clock.instant()));
        var overloaded = new AtomicBoolean();
        List<Optional<Attempt>> attempts = parallel.map(garbage.subList(0, Math.min(BATCH, garbage.size())), each -> {
            if (overloaded.get() || !leadership.holds() || !throttle.awaitTurn() || !leadership.holds()) {
                return Optional.empty();
            }
            try {
                remove(api, each);
                return Optional.of(new Attempt(each, null));
            } catch (ApiFailure failure) {
                overloaded.compareAndSet(false, isOverload(failure));
                refused.put(each.pod().uid(), true);
                return Optional.of(new Attempt(each, failure));
            }
        });
        return summary(
                attempts.stream().flatMap(Optional::stream).toList(),
                garbage.size(),
                CollectablePod.sparedForOwners(cluster, policy, clock.instant()));
    }

    /** A batch's worth of pods that cannot be deleted must not keep all the others. */
    private List<CollectablePod> refusedLast(List<CollectablePod> garbage) {
        Set<String> uids = Set.copyOf(refused.asMap().keySet());
        return garbage.stream()
                .sorted(comparing(each -> uids.contains(each.pod().uid())))
                .toList();
    }

    private void remove(KubeApi api, CollectablePod garbage) {
        Pod pod = garbage.pod();
        if (!pod.isTerminal()) {
            // No kubelet will say that it has ended, and its owner must see that before it is deleted.
            api.strategicPatch(pod.address().sub("status"), failedStatus(garbage));
        }
        api.delete(pod.address(), DeleteOptions.ofUid(pod.uid()).withGrace(0L));
    }

    private ObjectNode failedStatus(CollectablePod garbage) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("uid", garbage.pod().uid());
        ObjectNode status = patch.putObject("status").put("phase", "Failed");
        if (garbage.reason() == CollectablePod.Reason.NODE_GONE) {
            status.putArray("conditions")
                    .addObject()
                    .put("type", "DisruptionTarget")
                    .put("status", "True")
                    .put("reason", "DeletionByPodGC")
                    .put("message", "Careen: its node no longer exists")
                    .put(
                            "lastTransitionTime",
                            clock.instant().truncatedTo(ChronoUnit.SECONDS).toString());
        }
        return patch;
    }

    /** A 500 is what one namespace's broken webhook causes. */
    private static boolean isOverload(ApiFailure failure) {
        return failure.isTransient() && failure.status() != 500;
    }

    private static CollectionResult summary(List<Attempt> attempts, int total, int spared) {
        List<CollectionResult.Item> items = new ArrayList<>();
        List<CollectionResult.Failure> failed = new ArrayList<>();
        ApiFailure last = null;
        for (Attempt attempt : attempts) {
            Pod pod = attempt.garbage().pod();
            ApiFailure failure = attempt.failure();
            if (failure == null) {
                items.add(new CollectionResult.Item(
                        pod.namespace(), pod.name(), attempt.garbage().reason()));
            } else if (!failure.isNotFound() && !failure.isConflict()) {
                // Those two mean that it has gone already, or that another pod has its name.
                failed.add(new CollectionResult.Failure(
                        pod.namespace(), pod.name(), String.valueOf(failure.getMessage())));
                last = failure;
            }
        }
        if (last != null && failed.size() == attempts.size()) {
            throw last;
        }
        return new CollectionResult(items, failed, total - attempts.size() + failed.size(), spared);
    }
}
