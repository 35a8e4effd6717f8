package dev.careen.quota.replenish;

import static java.util.Comparator.naturalOrder;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.pod.Pod;
import dev.careen.quota.model.PodCharges;
import dev.careen.quota.model.ResourceQuota;
import dev.careen.quota.usage.UsageCount;
import dev.careen.quota.usage.UsageTracker;
import dev.careen.reconcile.Leadership;
import dev.careen.reconcile.Loop;
import dev.careen.reconcile.Loops;
import dev.careen.reconcile.Reconciler;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps the status of every quota written. A pass recounts one namespace. */
public final class Replenisher implements Reconciler {
    private static final Duration SOON = Reservations.HELD.dividedBy(5);

    private final ClusterView view;
    private final UsageTracker counter;
    private final KubeApi api;
    private final Leadership leadership;
    private final Clock clock;
    private final Map<String, Reservations> reservationsByUid = new ConcurrentHashMap<>();

    public Replenisher(ClusterView view, UsageTracker counter, KubeApi api, Leadership leadership, Clock clock) {
        this.view = view;
        this.counter = counter;
        this.api = api;
        this.leadership = leadership;
        this.clock = clock;
    }

    public void runIn(Loops loops) {
        Loop loop = loops.add("replenish", leadership, this);
        counter.onChange(namespace -> {
            if (!view.snapshot().of(ResourceQuota.KIND).in(namespace).isEmpty()) {
                loop.wake(namespace);
            }
        });
        view.onChange(ResourceQuota.KIND, (before, after) -> {
            track(before, after);
            if (after != null) {
                loop.wake(after.namespace());
            }
        });
        // A kind's first list reports nothing for the namespaces that have none of it.
        view.onRefill(kind -> {
            if (view.snapshot().of(kind).isKnown()) {
                loop.wakeAll();
            }
        });
    }

    @Override
    public Optional<Duration> reconcile(String namespace) {
        UsageCount count = counter.count();
        Collection<ResourceQuota> quotas =
                count.cluster().of(ResourceQuota.KIND).in(namespace);
        if (quotas.isEmpty()) {
            return Optional.empty();
        }
        List<Duration> again = new ArrayList<>();
        ApiFailure failure = null;
        for (ResourceQuota quota : quotas) {
            try {
                if (!settle(quota, count)) {
                    again.add(SOON);
                }
            } catch (ApiFailure refusal) {
                failure = refusal;
            }
        }
        if (failure != null) {
            throw failure;
        }
        nextRelease(count, namespace).ifPresent(again::add);
        return again.stream().min(naturalOrder());
    }

    @Override
    public Collection<String> keys() {
        return view.snapshot().of(ResourceQuota.KIND).all().stream()
                .map(ResourceQuota::namespace)
                .distinct()
                .toList();
    }

    @Override
    public int workers() {
        return 4;
    }

    /** Writes what may be written now, and tells whether that is the last word. */
    private boolean settle(ResourceQuota quota, UsageCount count) {
        Amounts counted = count.used(quota);
        Reservations reservations = reservationsByUid.getOrDefault(quota.meta().uid(), new Reservations(quota));
        Amounts kept = reservations.kept(quota, counted, count.now());
        QuotaStatus status = QuotaStatus.of(quota, kept);
        try {
            if (!status.isWritten() && leadership.holds()) {
                reservations.writing(status.used());
                status.write(api, view);
            }
        } catch (ApiFailure failure) {
            // Either way the quota has changed, and the watch will wake this namespace with the news.
            if (!failure.isConflict() && !failure.isNotFound()) {
                throw failure;
            }
        }
        return kept.equals(counted);
    }

    private void track(@Nullable ResourceQuota before, @Nullable ResourceQuota after) {
        if (before != null
                && (after == null || !after.meta().uid().equals(before.meta().uid()))) {
            reservationsByUid.remove(before.meta().uid());
        }
        if (after != null) {
            reservationsByUid
                    .computeIfAbsent(after.meta().uid(), uid -> new Reservations(after))
                    .saw(after, clock.instant());
        }
    }

    /** No event marks the moment when a pod that will not stop is past its grace. */
    private static Optional<Duration> nextRelease(UsageCount count, String namespace) {
        return count.cluster().of(Pod.KIND).in(namespace).stream()
                .flatMap(pod -> PodCharges.release(pod).stream())
                .filter(release -> !release.isBefore(count.now()))
                .min(naturalOrder())
                .map(release -> Duration.between(count.now(), release).plusMillis(10))
                .filter(wait -> wait.toDays() == 0);
    }
}
