package dev.careen.kube.model.storage;

import dev.careen.kube.meta.Interned;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.NodeAffinity;
import dev.careen.util.Json;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * A PersistentVolume.
 *
 * @param driver the CSI driver that attaches it, also where it is written as an in-tree volume; otherwise empty
 * @param hostPath its folder on whichever node mounts it, or empty
 */
public record PersistentVolume(ObjectMeta meta, NodeAffinity affinity, String driver, String hostPath)
        implements KubeObject {
    public static final Kind<PersistentVolume> KIND =
            Kind.of(new Resource("", "v1", "persistentvolumes", "PersistentVolume"), PersistentVolume::from);

    private static final Map<String, String> MIGRATED = Map.of(
            "awsElasticBlockStore",
            "ebs.csi.aws.com",
            "gcePersistentDisk",
            "pd.csi.storage.gke.io",
            "azureDisk",
            "disk.csi.azure.com",
            "azureFile",
            "file.csi.azure.com",
            "cinder",
            "cinder.csi.openstack.org",
            "vsphereVolume",
            "csi.vsphere.vmware.com",
            "portworxVolume",
            "pxd.portworx.com");

    private static PersistentVolume from(JsonNode json) {
        JsonNode spec = json.path("spec");
        String migrated = MIGRATED.entrySet().stream()
                .filter(type -> spec.has(type.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("");
        return new PersistentVolume(
                ObjectMeta.from(json),
                Interned.once(NodeAffinity.from(spec.at("/nodeAffinity/required"))),
                Json.text(spec.path("csi"), "driver", migrated),
                Json.text(spec.path("hostPath"), "path"));
    }
}
