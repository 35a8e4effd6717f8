package dev.careen.quota.check;

import dev.careen.kube.model.pod.PodSpec;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.quota.admission.PodDefaults;
import dev.careen.quota.manifest.Manifest;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * The namespace to which manifests would be applied.
 *
 * @param cluster includes the limit ranges, classes and claims among the manifests
 * @param stored the objects that the manifests would update, by {@link Manifest#id()}
 * @param defaultStorageClass empty if there is none
 */
public record TargetNamespace(
        String namespace,
        Snapshot cluster,
        Map<String, JsonNode> stored,
        Supplier<String> defaultStorageClass,
        Instant now) {

    /** A missing node if the manifest would create it. */
    JsonNode storedAs(Manifest manifest) {
        return stored.getOrDefault(manifest.id(), MissingNode.getInstance());
    }

    PodSpec admitted(JsonNode podSpec) {
        return PodDefaults.apply(cluster, namespace, PodSpec.from(podSpec));
    }

    /** A new claim as admission leaves it. An empty class name asks for no class; an absent one for the default. */
    PersistentVolumeClaim admittedClaim(JsonNode json) {
        PersistentVolumeClaim claim = Manifest.claimIn(json);
        boolean chosen = !claim.storageClass().isEmpty() || json.path("spec").has("storageClassName");
        return chosen ? claim : claim.with(defaultStorageClass.get(), claim.storage());
    }
}
