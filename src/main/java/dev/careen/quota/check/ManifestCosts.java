package dev.careen.quota.check;

import dev.careen.kube.model.compute.Container;
import dev.careen.kube.model.compute.PodResources;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodSpec;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.quota.manifest.Manifest;
import dev.careen.quota.model.Charge;
import dev.careen.quota.model.DeviceClaim;
import dev.careen.quota.model.ObjectCharges;
import dev.careen.quota.model.PodCharges;
import dev.careen.quota.usage.CountedKinds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Works out what a manifest asks for. An object that exists is charged only its increase. */
final class ManifestCosts {
    private ManifestCosts() {}

    static ManifestCost of(Manifest manifest, TargetNamespace target, CountedKinds sources) {
        JsonNode stored = target.storedAs(manifest);
        return switch (manifest.form()) {
            case POD -> stored.isMissingNode() ? newPod(manifest, target) : resize(manifest, Pod.from(stored), target);
            case SERVICE -> service(manifest, stored);
            case CLAIM -> claim(manifest, stored, target);
            case DEPLOYMENT, REPLICA_SET, REPLICATION_CONTROLLER, STATEFUL_SET, DAEMON_SET, JOB, CRON_JOB ->
                new WorkloadCost(manifest, target).demand();
            default ->
                ManifestCost.of(
                        manifest,
                        sources.all().stream()
                                .map(source -> source.kind().resource())
                                .filter(resource -> stored.isMissingNode() && manifest.is(resource))
                                .map(resource -> resource.toString().equals(DeviceClaim.RESOURCE)
                                        ? DeviceClaim.from(manifest.json()).charge()
                                        : ObjectCharges.one(resource))
                                .toList());
        };
    }

    /** The claims that come and go with a pod of this spec. */
    static List<PersistentVolumeClaim> ephemeralClaims(JsonNode podSpec, TargetNamespace target) {
        return podSpec.path("volumes")
                .valueStream()
                .filter(volume -> volume.has("ephemeral"))
                .map(volume -> target.admittedClaim(volume.at("/ephemeral/volumeClaimTemplate")))
                .toList();
    }

    static List<Charge> chargesOf(PodSpec pod, List<PersistentVolumeClaim> claims) {
        List<Charge> charges = new ArrayList<>(List.of(PodCharges.of(pod)));
        claims.forEach(claim -> charges.add(ObjectCharges.of(claim)));
        return charges;
    }

    private static ManifestCost newPod(Manifest manifest, TargetNamespace target) {
        PodSpec pod = target.admitted(manifest.spec());
        List<PersistentVolumeClaim> claims = ephemeralClaims(manifest.spec(), target);
        return new ManifestCost(manifest, chargesOf(pod, claims), List.of(), List.of(), Optional.of(pod), claims);
    }

    /** Of all that quota charges, only a pod's deadline and its containers' resources can be changed. */
    private static ManifestCost resize(Manifest manifest, Pod stored, TargetNamespace target) {
        PodResources posted = PodSpec.from(manifest.spec()).compute();
        PodResources resized = stored.spec()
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
            return ManifestCost.of(manifest, List.of());
        }
        List<Charge> change =
                List.of(PodCharges.of(pod), PodCharges.of(stored, target.now()).times(-1));
        return new ManifestCost(manifest, change, List.of(), List.of(), Optional.of(pod), List.of());
    }

    private static ManifestCost service(Manifest manifest, JsonNode stored) {
        Charge wanted = ObjectCharges.of(Service.from(manifest.json()));
        return ManifestCost.of(
                manifest,
                stored.isMissingNode()
                        ? List.of(wanted)
                        : List.of(wanted, ObjectCharges.of(Service.from(stored)).times(-1)));
    }

    private static ManifestCost claim(Manifest manifest, JsonNode stored, TargetNamespace target) {
        if (stored.isMissingNode()) {
            PersistentVolumeClaim claim = target.admittedClaim(manifest.json());
            return ManifestCost.of(manifest, List.of(ObjectCharges.of(claim)), List.of(claim));
        }
        PersistentVolumeClaim old = PersistentVolumeClaim.from(stored);
        PersistentVolumeClaim posted = PersistentVolumeClaim.from(manifest.json());
        PersistentVolumeClaim grown = (posted.attributeClasses().isEmpty() ? old : posted)
                .with(old.storageClass(), posted.storage().max(old.storage()));
        return ManifestCost.of(
                manifest,
                List.of(ObjectCharges.of(grown), ObjectCharges.of(old).times(-1)),
                grown.storage().equals(old.storage()) ? List.of() : List.of(grown));
    }
}
