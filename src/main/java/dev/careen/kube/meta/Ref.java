package dev.careen.kube.meta;

/** Names an object for a reader. The namespace of a cluster-scoped object is empty. */
public record Ref(String kind, String namespace, String name) {
    public static Ref of(String kind, KubeObject object) {
        return new Ref(kind, object.namespace(), object.name());
    }

    public String key() {
        return ObjectMeta.key(namespace, name);
    }

    @Override
    public String toString() {
        return kind + " " + key();
    }
}
