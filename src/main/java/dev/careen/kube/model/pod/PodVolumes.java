package dev.careen.kube.model.pod;

import dev.careen.util.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A pod's volumes, as far as they matter to a move.
 *
 * @param ephemeral generic ephemeral volumes, whose claim is called {@code POD-VOLUME} and goes with the pod
 * @param disks network disks that the spec names directly, without a claim
 */
public record PodVolumes(List<String> claims, List<String> ephemeral, List<String> emptyDirs, List<String> disks) {
    private static final List<String> DISK_TYPES = List.of(
            "awsElasticBlockStore", "gcePersistentDisk", "azureDisk", "cinder", "iscsi", "rbd", "vsphereVolume", "fc");

    static PodVolumes from(JsonNode volumes) {
        return new PodVolumes(
                texts(volumes, List.of("persistentVolumeClaim"), "/persistentVolumeClaim/claimName"),
                texts(volumes, List.of("ephemeral"), "/name"),
                texts(volumes, List.of("emptyDir"), "/name"),
                texts(volumes, DISK_TYPES, "/name"));
    }

    private static List<String> texts(JsonNode volumes, List<String> types, String pointer) {
        return List.copyOf(volumes.valueStream()
                .filter(volume -> types.stream().anyMatch(volume::has))
                .map(volume -> Json.text(volume.at(pointer)))
                .toList());
    }
}
