package dev.careen.quota;

import static java.util.Comparator.naturalOrder;

import dev.careen.cluster.api.ApiFailure;
import dev.careen.cluster.api.KubeApi;
import dev.careen.cluster.model.Amounts;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.view.ClusterView;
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
final class Replenisher implements Reconciler {
    private static final Duration SOON = Reservations.HELD.dividedBy(5);

    private final ClusterView view;
    private final Counter counter;
    private final KubeApi api;
    private final Leadership leadership;
    private final Clock clock;
    private final Map<String, Reservations> reservationsByUid = new ConcurrentHashMap<>();

    Replenisher(ClusterView view, Counter counter, KubeApi api, Leadership leadership, Clock clock) {
        this.view = view;
        this.counter = counter;
        this.api = api;
        this.leadership = leadership;
        this.clock = clock;
    }

    void runIn(Loops loops) {
        Loop loop = loops.add("replenish", leadership, this);
        counter.onChange(namespace -> {
            if (!view.snapshot().of(Quota.KIND).in(namespace).isEmpty()) {
                loop.wake(namespace);
            }
        });
        view.onChange(Quota.KIND, (before, after) -> {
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
        Census census = counter.census();
        Collection<Quota> quotas = census.cluster().of(Quota.KIND).in(namespace);
        if (quotas.isEmpty()) {
            return Optional.empty();
        }
        List<Duration> again = new ArrayList<>();
        ApiFailure failure = null;
        for (Quota quota : quotas) {
            try {
                if (!settle(quota, census)) {
                    again.add(SOON);
                }
            } catch (ApiFailure refusal) {
                failure = refusal;
            }
        }
        if (failure != null) {
            throw failure;
        }
        nextRelease(census, namespace).ifPresent(again::add);
        return again.stream().min(naturalOrder());
    }

    @Override
    public Collection<String> keys() {
        return view.snapshot().of(Quota.KIND).all().stream()
                .map(Quota::namespace)
                .distinct()
                .toList();
    }

    @Override
    public int workers() {
        return 4;
    }

    /** Writes what may be written now, and tells whether that is the last word. */
    private boolean settle(Quota quota, Census census) {
        Amounts counted = census.used(quota);
        Reservations reservations = reservationsByUid.getOrDefault(quota.meta().uid(), new Reservations(quota));
        Amounts kept = reservations.kept(quota, counted, census.now());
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

    private void track(@Nullable Quota before, @Nullable Quota after) {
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
    private static Optional<Duration> nextRelease(Census census, String namespace) {
        return census.cluster().of(Pod.KIND).in(namespace).stream()
                .flatMap(pod -> PodCharges.release(pod).stream())
                .filter(release -> !release.isBefore(census.now()))
                .min(naturalOrder())
                .map(release -> Duration.between(census.now(), release).plusMillis(10))
                .filter(wait -> wait.toDays() == 0);
    }
}
