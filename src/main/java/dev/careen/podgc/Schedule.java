package dev.careen.podgc;

import dev.careen.cluster.Complaint;
import dev.careen.cluster.api.KubeApi;
import dev.careen.reconcile.Leadership;
import dev.careen.reconcile.Leases;
import dev.careen.reconcile.Loops;
import dev.careen.reconcile.Reconciler;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Collects at each interval under the service's own account, and batch after batch while there is a backlog. */
@Component
@ConditionalOnBooleanProperty("careen.pod-gc.enabled")
final class Schedule implements Reconciler {
    private static final Duration BETWEEN_BATCHES = Duration.ofMillis(500);

    private final PodGcSettings settings;
    private final Collector collector;
    private final KubeApi api;
    private final Leadership leadership;
    private final Complaint complaint = new Complaint(Schedule.class, "Collecting pods");

    Schedule(PodGcSettings settings, Collector collector, KubeApi api, Leases leases, Loops loops) {
        this.settings = settings;
        this.collector = collector;
        this.api = api;
        this.leadership = leases.standFor(Leases.MAIN);
        loops.add("pod-gc", leadership, this);
    }

    @Override
    public Optional<Duration> reconcile(String key) {
        Collected batch = collector.collect(api, new Policy("", settings.keep(), settings.olderThan()), leadership);
        batch.failed().stream().findFirst().ifPresentOrElse(first -> complaint.raise(first.detail()), complaint::clear);
        return batch.remaining() > batch.failed().size() ? Optional.of(BETWEEN_BATCHES) : Optional.empty();
    }

    @Override
    public Collection<String> keys() {
        return List.of("pods");
    }

    @Override
    public Duration resync() {
        return settings.interval();
    }
}
