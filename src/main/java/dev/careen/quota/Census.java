package dev.careen.quota;

import dev.careen.cluster.model.Amounts;
import dev.careen.cluster.model.Quantity;
import dev.careen.cluster.view.Snapshot;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts what quotas use at one moment. It prices a namespace's objects once, however many quotas it has. */
final class Census {
    private record Lot(Source<?> source, String namespace) {}

    private final Snapshot cluster;
    private final Sources sources;
    private final Instant now;
    private final Map<Lot, List<Charge>> priced = new HashMap<>();

    Census(Snapshot cluster, Sources sources, Instant now) {
        this.cluster = cluster;
        this.sources = sources;
        this.now = now;
    }

    Snapshot cluster() {
        return cluster;
    }

    Sources sources() {
        return sources;
    }

    Instant now() {
        return now;
    }

    /** A figure for each of the quota's keys that can be counted, and none for the others. */
    Amounts used(Quota quota) {
        Amounts counted = quota.hard().only(key -> whyNotCounted(key).isEmpty());
        Map<String, Quantity> used = new HashMap<>(counted.times(0).byName());
        for (Source<?> source : sources.ofAll(counted.byName().keySet())) {
            List<Charge> charges = priced.computeIfAbsent(
                    new Lot(source, quota.namespace()), lot -> source.charges(cluster, lot.namespace(), now));
            used.putAll(quota.share(charges).only(source.counts()).byName());
        }
        return new Amounts(used);
    }

    Optional<String> whyNotCounted(String key) {
        return sources.of(key)
                .map(source -> Optional.of(cluster.of(source.kind()).whyUnknown()))
                .orElse(Optional.of("no kind that Careen can list is charged to this key"))
                .filter(why -> !why.isEmpty());
    }
}
