package dev.careen.quota.usage;

import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.compute.Quantity;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.quota.model.Charge;
import dev.careen.quota.model.ResourceQuota;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts what quotas use at one moment. It prices a namespace's objects once, however many quotas it has. */
public final class UsageCount {
    private record Lot(CountedKind<?> source, String namespace) {}

    private final Snapshot cluster;
    private final CountedKinds sources;
    private final Instant now;
    private final Map<Lot, List<Charge>> priced = new HashMap<>();

    public UsageCount(Snapshot cluster, CountedKinds sources, Instant now) {
        this.cluster = cluster;
        this.sources = sources;
        this.now = now;
    }

    public Snapshot cluster() {
        return cluster;
    }

    public CountedKinds sources() {
        return sources;
    }

    public Instant now() {
        return now;
    }

    /** A figure for each of the quota's keys that can be counted, and none for the others. */
    public Amounts used(ResourceQuota quota) {
        Amounts counted = quota.hard().only(key -> whyNotCounted(key).isEmpty());
        Map<String, Quantity> used = new HashMap<>(counted.times(0).byName());
        for (CountedKind<?> source : sources.ofAll(counted.byName().keySet())) {
            List<Charge> charges = priced.computeIfAbsent(
                    new Lot(source, quota.namespace()), lot -> source.charges(cluster, lot.namespace(), now));
            used.putAll(quota.share(charges).only(source.counts()).byName());
        }
        return new Amounts(used);
    }

    public Optional<String> whyNotCounted(String key) {
        return sources.of(key)
                .map(source -> Optional.of(cluster.of(source.kind()).whyUnknown()))
                .orElse(Optional.of("no kind that Careen can list is charged to this key"))
                .filter(why -> !why.isEmpty());
    }
}
