package dev.careen.plan.rules;

import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.node.Toleration;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodSpec;
import dev.careen.kube.model.pod.PodVolumes;
import dev.careen.kube.model.workload.Workload;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.quota.admission.PodDefaults;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The pod that an owner will make once this one has left: from its template, with what admission adds. It keeps the
 * old pod's name, so that a simulation can put it in its place.
 *
 * @param pinnedTo the node that the template names, or empty
 */
public record Replacement(Pod pod, String pinnedTo) {
    public static Optional<Replacement> of(Pod old, Snapshot cluster) {
        if (!isMadeFor(old, cluster)) {
            return Optional.empty();
        }
        Optional<Workload> owner = Replicas.ownerOf(old, cluster);
        PodSpec spec = owner.map(workload -> specFrom(workload, old, cluster)).orElse(old.spec());
        ObjectMeta meta = old.meta().withLabels(labelsFor(old, cluster));
        return Optional.of(new Replacement(
                new Pod(meta, "", spec, old.status(), null),
                owner.map(workload -> workload.template().nodeName()).orElse("")));
    }

    static boolean isMadeFor(Pod old, Snapshot cluster) {
        return old.isActive()
                && old.surge() == null
                && old.owner()
                        .filter(owner -> !Replicas.isGone(old.namespace(), owner, cluster))
                        .isPresent()
                && Replicas.ownerOf(old, cluster)
                        .map(workload -> workload.wanted() > 0)
                        .orElse(true)
                && cluster.of(Namespace.KIND)
                        .find(old.namespace())
                        .map(Namespace::isActive)
                        .orElse(true);
    }

    /** The template's labels, and those that the controller adds to each pod. */
    static Map<String, String> labelsFor(Pod old, Snapshot cluster) {
        return Replicas.ownerOf(old, cluster)
                .map(workload -> {
                    if (workload.template().labels().equals(old.meta().labels())) {
                        return old.meta().labels();
                    }
                    Map<String, String> labels = new HashMap<>(old.meta().labels());
                    labels.keySet()
                            .removeIf(key -> !key.matches(
                                    "(statefulset|apps|batch)\\.kubernetes\\.io/.*|controller-revision-hash"));
                    labels.putAll(workload.template().labels());
                    return labels;
                })
                .orElse(old.meta().labels());
    }

    private static PodSpec specFrom(Workload workload, Pod old, Snapshot cluster) {
        PodSpec spec = withDeviceTolerations(
                PodDefaults.apply(cluster, old.namespace(), workload.template().spec()), old);
        if (workload.claimTemplates().isEmpty()) {
            return spec;
        }
        PodVolumes storage = spec.storage();
        List<String> claims = Stream.concat(
                        storage.claims().stream(),
                        workload.claimTemplates().stream().map(claim -> claim + "-" + old.name()))
                .toList();
        return spec.with(new PodVolumes(claims, storage.ephemeral(), storage.emptyDirs(), storage.disks()));
    }

    /** Where the old pod shows that admission lets a pod tolerate the taint named after a device that it requests. */
    private static PodSpec withDeviceTolerations(PodSpec spec, Pod old) {
        List<Toleration> added = old.spec().placement().tolerations().stream()
                .filter(toleration -> toleration.key().contains("/")
                        && old.spec().compute().requests().has(toleration.key()))
                .toList();
        return added.isEmpty() ? spec : spec.with(spec.placement().and(Selector.EVERYTHING, added));
    }
}
