package dev.careen.quota;

import dev.careen.cluster.model.Claim;
import dev.careen.cluster.model.Compute;
import dev.careen.cluster.model.Container;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.PodSpec;
import dev.careen.cluster.model.Service;
import dev.careen.quota.manifest.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Works out what a manifest asks for. An object that exists is charged only its increase. */
final class Demands {
    private Demands() {}

    static Demand of(Manifest manifest, Site site, Sources sources) {
        JsonNode stored = site.storedAs(manifest);
        return switch (manifest.form()) {
            case POD -> stored.isMissingNode() ? newPod(manifest, site) : resize(manifest, Pod.from(stored), site);
            case SERVICE -> service(manifest, stored);
            case CLAIM -> claim(manifest, stored, site);
            case DEPLOYMENT, REPLICA_SET, REPLICATION_CONTROLLER, STATEFUL_SET, DAEMON_SET, JOB, CRON_JOB ->
                new WorkloadDemand(manifest, site).demand();
            default ->
                Demand.of(
                        manifest,
                        sources.all().stream()
                                .map(source -> source.kind().resource())
                                .filter(resource -> stored.isMissingNode() && manifest.is(resource))
                                .map(ObjectCharges::one)
                                .toList());
        };
    }

    /** The claims that come and go with a pod of this spec. */
    static List<Claim> ephemeralClaims(JsonNode podSpec, Site site) {
        return podSpec.path("volumes")
                .valueStream()
                .filter(volume -> volume.has("ephemeral"))
                .map(volume -> site.admittedClaim(volume.at("/ephemeral/volumeClaimTemplate")))
                .toList();
    }

    static List<Charge> chargesOf(PodSpec pod, List<Claim> claims) {
        List<Charge> charges = new ArrayList<>(List.of(PodCharges.of(pod)));
        claims.forEach(claim -> charges.add(ObjectCharges.of(claim)));
        return charges;
    }

    private static Demand newPod(Manifest manifest, Site site) {
        PodSpec pod = site.admitted(manifest.spec());
        List<Claim> claims = ephemeralClaims(manifest.spec(), site);
        return new Demand(manifest, chargesOf(pod, claims), List.of(), List.of(), Optional.of(pod), claims);
    }

    /** Of all that quota charges, only a pod's deadline and its containers' resources can be changed. */
    private static Demand resize(Manifest manifest, Pod stored, Site site) {
        Compute posted = PodSpec.from(manifest.spec()).compute();
        Compute resized = stored.spec()
                .compute()
                .withContainers(old -> posted.all()
                        .filter(wanted -> wanted.name().equals(old.name()))
                        .findFirst()
                        .map(wanted -> new Container(
                                old.name(),
                                wanted.requests().orElse(old.requests()),
                                wanted.limits().orElse(old.limits()),
                                old.sidecar()))
                        .orElse(old));
        PodSpec sized = stored.spec().with(resized);
        PodSpec pod = manifest.spec().hasNonNull("activeDeadlineSeconds") ? sized.withDeadline() : sized;
        if (!stored.isActive() || pod.equals(stored.spec())) {
            return Demand.of(manifest, List.of());
        }
        List<Charge> change =
                List.of(PodCharges.of(pod), PodCharges.of(stored, site.now()).times(-1));
        return new Demand(manifest, change, List.of(), List.of(), Optional.of(pod), List.of());
    }

    private static Demand service(Manifest manifest, JsonNode stored) {
        Charge wanted = ObjectCharges.of(Service.from(manifest.json()));
        return Demand.of(
                manifest,
                stored.isMissingNode()
                        ? List.of(wanted)
                        : List.of(wanted, ObjectCharges.of(Service.from(stored)).times(-1)));
    }

    private static Demand claim(Manifest manifest, JsonNode stored, Site site) {
        if (stored.isMissingNode()) {
            Claim claim = site.admittedClaim(manifest.json());
            return Demand.of(manifest, List.of(ObjectCharges.of(claim)), List.of(claim));
        }
        Claim old = Claim.from(stored);
        Claim posted = Claim.from(manifest.json());
        Claim grown = (posted.attributeClasses().isEmpty() ? old : posted)
                .with(old.storageClass(), posted.storage().max(old.storage()));
        return Demand.of(
                manifest,
                List.of(ObjectCharges.of(grown), ObjectCharges.of(old).times(-1)),
                grown.storage().equals(old.storage()) ? List.of() : List.of(grown));
    }
}
