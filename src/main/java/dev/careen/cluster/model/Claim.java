package dev.careen.cluster.model;

import dev.careen.cluster.Json;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.view.Kind;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A PersistentVolumeClaim.
 *
 * @param volume the bound volume's name, or empty
 * @param storage the larger of what is requested and what is allocated
 * @param attributeClasses the requested, current and target volume attributes classes
 */
public record Claim(
        Meta meta,
        String volume,
        String storageClass,
        List<String> accessModes,
        Quantity storage,
        Set<String> attributeClasses)
        implements Stored {

    public static final Kind<Claim> KIND =
            Kind.of(new Resource("", "v1", "persistentvolumeclaims", "PersistentVolumeClaim"), Claim::from);

    public static Claim from(JsonNode json) {
        JsonNode spec = json.path("spec");
        return new Claim(
                Meta.from(json),
                Json.text(spec, "volumeName"),
                Json.text(
                        json.at("/metadata/annotations"),
                        "volume.beta.kubernetes.io/storage-class",
                        Json.text(spec, "storageClassName")),
                Json.strings(spec.path("accessModes")),
                Amounts.from(spec.at("/resources/requests"))
                        .max(Amounts.from(json.at("/status/allocatedResources")))
                        .get("storage"),
                Stream.of(
                                "/spec/volumeAttributesClassName",
                                "/status/currentVolumeAttributesClassName",
                                "/status/modifyVolumeStatus/targetVolumeAttributesClassName")
                        .map(pointer -> Json.text(json.at(pointer)))
                        .filter(name -> !name.isEmpty())
                        .collect(Collectors.toUnmodifiableSet()));
    }

    public Claim with(String otherClass, Quantity otherStorage) {
        return new Claim(meta, volume, otherClass, accessModes, otherStorage, attributeClasses);
    }

    /** Whether two nodes can mount it at once. */
    public boolean isShareable() {
        return accessModes.contains("ReadWriteMany") || accessModes.contains("ReadOnlyMany");
    }
}
