package dev.careen.cluster.model;

import dev.careen.cluster.Json;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.view.Index;
import dev.careen.cluster.view.Kind;

/** A volume that is attached to a node, or on its way on or off. */
public record VolumeAttachment(Meta meta, String node, String volume, String driver, String detachError)
        implements Stored {
    public static final Index<VolumeAttachment> BY_NODE = Index.by(VolumeAttachment::node);
    public static final Kind<VolumeAttachment> KIND = Kind.of(
                    new Resource("storage.k8s.io", "v1", "volumeattachments", "VolumeAttachment"),
                    json -> new VolumeAttachment(
                            Meta.from(json),
                            Json.text(json.at("/spec/nodeName")),
                            Json.text(json.at("/spec/source/persistentVolumeName")),
                            Json.text(json.at("/spec/attacher")),
                            Json.text(json.at("/status/detachError/message"))))
            .indexed(BY_NODE);
}
