package dev.careen.kube.meta;

/** An object of the cluster, cut down to what Careen uses. */
public interface KubeObject {
    ObjectMeta meta();

    default String name() {
        return meta().name();
    }

    default String namespace() {
        return meta().namespace();
    }
}
