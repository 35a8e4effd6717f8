package dev.careen.kube.model.storage;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;

/** A volume that is attached to a node, or on its way on or off. */
public record VolumeAttachment(ObjectMeta meta, String node, String volume, String driver, String detachError)
        implements KubeObject {
    public static final Index<VolumeAttachment> BY_NODE = Index.by(VolumeAttachment::node);
    public static final Kind<VolumeAttachment> KIND = Kind.of(
                    new Resource("storage.k8s.io", "v1", "volumeattachments", "VolumeAttachment"),
                    json -> new VolumeAttachment(
                            ObjectMeta.from(json),
                            Json.text(json.at("/spec/nodeName")),
                            Json.text(json.at("/spec/source/persistentVolumeName")),
                            Json.text(json.at("/spec/attacher")),
                            Json.text(json.at("/status/detachError/message"))))
            .indexed(BY_NODE);
}
