package dev.careen.cluster.model;

import dev.careen.cluster.Json;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.view.Kind;

/** A PersistentVolume. {@code driver} is empty unless it is a CSI volume. */
public record Volume(Meta meta, NodeAffinity affinity, String driver) implements Stored {
    public static final Kind<Volume> KIND = Kind.of(
            new Resource("", "v1", "persistentvolumes", "PersistentVolume"),
            json -> new Volume(
                    Meta.from(json),
                    Shared.once(NodeAffinity.from(json.at("/spec/nodeAffinity/required"))),
                    Json.text(json.at("/spec/csi/driver"))));
}
