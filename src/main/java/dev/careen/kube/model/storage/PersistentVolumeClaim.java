package dev.careen.kube.model.storage;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.compute.Quantity;
import dev.careen.util.Json;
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
public record PersistentVolumeClaim(
        ObjectMeta meta,
        String volume,
        String storageClass,
        List<String> accessModes,
        Quantity storage,
        Set<String> attributeClasses)
        implements KubeObject {

    public static final Kind<PersistentVolumeClaim> KIND = Kind.of(
            new Resource("", "v1", "persistentvolumeclaims", "PersistentVolumeClaim"), PersistentVolumeClaim::from);

    public static PersistentVolumeClaim from(JsonNode json) {
        JsonNode spec = json.path("spec");
        return new PersistentVolumeClaim(
                ObjectMeta.from(json),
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

    public PersistentVolumeClaim with(String otherClass, Quantity otherStorage) {
        return new PersistentVolumeClaim(meta, volume, otherClass, accessModes, otherStorage, attributeClasses);
    }

    /** Whether two nodes can mount it at once. */
    public boolean isShareable() {
        return accessModes.contains("ReadWriteMany") || accessModes.contains("ReadOnlyMany");
    }
}
