package dev.careen.plan.probe;

import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.model.namespace.MetadataKinds;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.kube.model.pod.RuntimeClass;
import dev.careen.kube.model.webhook.Webhooks;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.quota.model.LimitRange;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The answers that a plan may use. An answer counts until it expires, or until something that admission reads changes.
 * It serves one thread.
 */
public final class ProbeResults {
    /** {@code inputs} is the {@link #inputsFor} of its namespace when it was sent. */
    public record Entry(ProbeResult result, long inputs, Instant expires) {}

    /** For a plan that is made without a service that could send them. */
    public static final ProbeResults NONE = off("only Careen's service sends dry runs");

    private final Map<Probe, Entry> entries;
    private final Snapshot cluster;
    private final Webhooks webhooks;
    private final Instant now;
    private final String whyOff;
    private final Map<String, Long> inputs = new HashMap<>();

    public ProbeResults(Map<Probe, Entry> entries, Snapshot cluster, Webhooks webhooks, Instant now) {
        this(entries, cluster, webhooks, now, "");
    }

    private ProbeResults(Map<Probe, Entry> entries, Snapshot cluster, Webhooks webhooks, Instant now, String whyOff) {
        this.entries = entries;
        this.cluster = cluster;
        this.webhooks = webhooks;
        this.now = now;
        this.whyOff = whyOff;
    }

    public static ProbeResults off(String why) {
        return new ProbeResults(Map.of(), Snapshot.NOTHING, Webhooks.NONE, Instant.MIN, why);
    }

    /** Whether the probe could be sent, and has no answer that still counts. */
    public boolean lacks(Probe probe) {
        return whyOff.isEmpty() && find(probe).isEmpty();
    }

    public ProbeResult of(Probe probe) {
        return find(probe)
                .orElseGet(() -> new ProbeResult(
                        ProbeResult.Outcome.UNCHECKED,
                        whyOff.isEmpty() ? "the dry runs have not been sent yet" : whyOff,
                        null));
    }

    /** Every answer that counts. */
    public Map<Probe, ProbeResult> all() {
        Map<Probe, ProbeResult> all = new HashMap<>();
        entries.keySet().forEach(probe -> find(probe).ifPresent(result -> all.put(probe, result)));
        return all;
    }

    /** Changes whenever an object that admission reads for this namespace does. */
    public long inputsFor(String namespace) {
        long ofCluster = inputs.computeIfAbsent(
                "",
                any -> webhooks.hashCode()
                        + versions(Stream.concat(
                                        MetadataKinds.ADMISSION_POLICIES.stream(),
                                        Stream.of(PriorityClass.KIND, RuntimeClass.KIND))
                                .flatMap(kind -> cluster.of(kind).all().stream())));
        return ofCluster
                + inputs.computeIfAbsent(
                        namespace,
                        any -> versions(Stream.of(
                                        cluster.of(Namespace.KIND).find(namespace).stream(),
                                        cluster.of(MetadataKinds.SERVICE_ACCOUNTS).in(namespace).stream(),
                                        cluster.of(LimitRange.KIND).in(namespace).stream())
                                .flatMap(objects -> objects)));
    }

    private Optional<ProbeResult> find(Probe probe) {
        return Optional.ofNullable(entries.get(probe))
                .filter(entry -> now.isBefore(entry.expires()) && entry.inputs() == inputsFor(probe.namespace()))
                .map(Entry::result);
    }

    private static long versions(Stream<? extends KubeObject> objects) {
        return objects.mapToLong(object -> object.meta().version())
                .reduce(0, (hash, version) -> 1_000_003 * hash + version);
    }
}
