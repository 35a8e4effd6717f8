package dev.careen.cluster.model;

/** An object of the cluster, cut down to what Careen uses. */
public interface Stored {
    Meta meta();

    default String name() {
        return meta().name();
    }

    default String namespace() {
        return meta().namespace();
    }
}
