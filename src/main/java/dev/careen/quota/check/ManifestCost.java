package dev.careen.quota.check;

import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.pod.PodSpec;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.quota.manifest.Manifest;
import dev.careen.quota.model.Charge;
import dev.careen.quota.model.ResourceQuota;
import java.util.List;
import java.util.Optional;

/**
 * What applying one manifest asks of its namespace. Charges are net: what it gives back is negative.
 *
 * @param fixed what it takes from first to last
 * @param stages the moments at which its pods may take the most
 * @param nextSurge what a later rollout would take besides
 * @param pod the pods that admission will see, if there will be any
 * @param claims the claims that admission will see
 */
record ManifestCost(
        Manifest manifest,
        List<Charge> fixed,
        List<List<Charge>> stages,
        List<Charge> nextSurge,
        Optional<PodSpec> pod,
        List<PersistentVolumeClaim> claims) {

    static ManifestCost of(Manifest manifest, List<Charge> fixed) {
        return of(manifest, fixed, List.of());
    }

    static ManifestCost of(Manifest manifest, List<Charge> fixed, List<PersistentVolumeClaim> claims) {
        return new ManifestCost(manifest, fixed, List.of(), List.of(), Optional.empty(), claims);
    }

    /** The most that it adds to each key. What it frees is left out, since nothing else can count on that in time. */
    Amounts growth(ResourceQuota quota) {
        Amounts peak = stages.stream().map(quota::share).reduce(Amounts.NONE, Amounts::max);
        return quota.share(fixed).plus(peak).positive();
    }
}
