package dev.careen.namespace;

import dev.careen.kube.meta.Address;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.pod.Pod;
import java.util.Collection;
import tools.jackson.databind.JsonNode;

/**
 * An object that is still in a namespace.
 *
 * @param graceSeconds the grace period of an unfinished pod, and otherwise zero
 * @param running whether a kubelet must confirm that it has stopped
 */
record RemainingObject(Resource resource, ObjectMeta meta, long graceSeconds, boolean running) {
    static RemainingObject from(Resource resource, JsonNode json) {
        if (!resource.equals(Resource.PODS)) {
            return new RemainingObject(resource, ObjectMeta.from(json), 0, false);
        }
        Pod pod = Pod.from(json);
        long grace = pod.isTerminal() ? 0 : pod.spec().graceSeconds();
        long granted = pod.meta().isTerminating() ? pod.meta().deletionGraceSeconds() : grace;
        return new RemainingObject(
                resource, pod.meta(), grace, granted > 0 && !pod.node().isEmpty());
    }

    boolean isPod() {
        return resource.equals(Resource.PODS);
    }

    Address address() {
        return resource.in(meta.namespace()).named(meta.name());
    }

    /** Whether deleting it, and removing these finalizers, makes it go at once. */
    boolean goesWithout(Collection<String> finalizers) {
        return !running && finalizers.containsAll(meta.finalizers());
    }
}
