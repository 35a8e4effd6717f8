package dev.careen.kube.model.storage;

import dev.careen.kube.meta.Interned;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.NodeAffinity;
import dev.careen.util.Json;

/** A PersistentVolume. {@code driver} is empty unless it is a CSI volume. */
public record PersistentVolume(ObjectMeta meta, NodeAffinity affinity, String driver) implements KubeObject {
    public static final Kind<PersistentVolume> KIND = Kind.of(
            new Resource("", "v1", "persistentvolumes", "PersistentVolume"),
            json -> new PersistentVolume(
                    ObjectMeta.from(json),
                    Interned.once(NodeAffinity.from(json.at("/spec/nodeAffinity/required"))),
                    Json.text(json.at("/spec/csi/driver"))));
}
