package dev.careen.kube.model.pod;

import static java.util.function.Predicate.not;

import dev.careen.util.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A pod's volumes, as far as they matter to a move.
 *
 * @param claimsByVolume the name of each volume's claim
 * @param ephemeral generic ephemeral volumes, whose claim is called {@code POD-VOLUME} and goes with the pod
 * @param disks network disks that the spec names directly, without a claim
 * @param hostFolders the files and folders of the node that a container may write to
 */
public record PodVolumes(
        Map<String, String> claimsByVolume,
        List<String> ephemeral,
        List<EmptyDir> emptyDirs,
        List<String> disks,
        List<HostFolder> hostFolders) {
    public record EmptyDir(String name, List<String> mountPaths) {}

    public record HostFolder(String name, String path) {}

    private static final List<String> DISK_TYPES = List.of(
            "awsElasticBlockStore", "gcePersistentDisk", "azureDisk", "cinder", "iscsi", "rbd", "vsphereVolume", "fc");

    static PodVolumes from(JsonNode spec) {
        Map<String, String> claims = new HashMap<>();
        List<String> ephemeral = new ArrayList<>();
        List<EmptyDir> emptyDirs = new ArrayList<>();
        List<String> disks = new ArrayList<>();
        List<HostFolder> hostFolders = new ArrayList<>();
        for (JsonNode volume : spec.path("volumes")) {
            String name = Json.text(volume, "name");
            if (volume.has("persistentVolumeClaim")) {
                claims.put(name, Json.text(volume.path("persistentVolumeClaim"), "claimName"));
            } else if (volume.has("ephemeral")) {
                ephemeral.add(name);
            } else if (volume.has("emptyDir")) {
                emptyDirs.add(new EmptyDir(name, mountPaths(spec, name)));
            } else if (volume.has("hostPath")) {
                JsonNode host = volume.get("hostPath");
                mounts(spec, name)
                        .filter(mount -> !Json.flag(mount, "readOnly")
                                && !Json.text(host, "type").matches("Socket|.*Device"))
                        .map(mount -> (Json.text(host, "path") + "/" + Json.text(mount, "subPath"))
                                .replaceAll("/+(?=/|$)", ""))
                        .distinct()
                        .forEach(path -> hostFolders.add(new HostFolder(name, path)));
            } else if (DISK_TYPES.stream().anyMatch(volume::has)) {
                disks.add(name);
            }
        }
        return new PodVolumes(
                Map.copyOf(claims),
                List.copyOf(ephemeral),
                List.copyOf(emptyDirs),
                List.copyOf(disks),
                List.copyOf(hostFolders));
    }

    private static List<String> mountPaths(JsonNode spec, String volume) {
        return mounts(spec, volume)
                .map(mount -> Json.text(mount, "mountPath"))
                .distinct()
                .toList();
    }

    private static Stream<JsonNode> mounts(JsonNode spec, String volume) {
        return Stream.of("containers", "initContainers")
                .flatMap(field -> spec.path(field).valueStream())
                .flatMap(container -> container.path("volumeMounts").valueStream())
                .filter(mount -> Json.text(mount, "name").equals(volume));
    }

    public List<String> claims() {
        return claimsByVolume.isEmpty()
                ? List.of()
                : claimsByVolume.size() == 1 ? List.copyOf(claimsByVolume.values()) : claimsBesides(List.of());
    }

    public List<String> claimsBesides(List<String> volumes) {
        return claimsByVolume.entrySet().stream()
                .filter(each -> !volumes.contains(each.getKey()))
                .map(Map.Entry::getValue)
                .sorted()
                .toList();
    }

    /** As a StatefulSet's controller adds them: a claim template replaces a volume of the same name. */
    public PodVolumes withClaimTemplates(List<String> templates, String pod) {
        Map<String, String> claims = new HashMap<>(claimsByVolume);
        templates.forEach(name -> claims.put(name, name + "-" + pod));
        return new PodVolumes(
                claims,
                ephemeral.stream().filter(not(templates::contains)).toList(),
                emptyDirs.stream()
                        .filter(volume -> !templates.contains(volume.name()))
                        .toList(),
                disks.stream().filter(not(templates::contains)).toList(),
                hostFolders.stream()
                        .filter(folder -> !templates.contains(folder.name()))
                        .toList());
    }
}
