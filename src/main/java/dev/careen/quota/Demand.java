package dev.careen.quota;

import dev.careen.cluster.model.Amounts;
import dev.careen.cluster.model.Claim;
import dev.careen.cluster.model.PodSpec;
import dev.careen.quota.manifest.Manifest;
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
record Demand(
        Manifest manifest,
        List<Charge> fixed,
        List<List<Charge>> stages,
        List<Charge> nextSurge,
        Optional<PodSpec> pod,
        List<Claim> claims) {

    static Demand of(Manifest manifest, List<Charge> fixed) {
        return of(manifest, fixed, List.of());
    }

    static Demand of(Manifest manifest, List<Charge> fixed, List<Claim> claims) {
        return new Demand(manifest, fixed, List.of(), List.of(), Optional.empty(), claims);
    }

    /** The most that it adds to each key. What it frees is left out, since nothing else can count on that in time. */
    Amounts growth(Quota quota) {
        Amounts peak = stages.stream().map(quota::share).reduce(Amounts.NONE, Amounts::max);
        return quota.share(fixed).plus(peak).positive();
    }
}
