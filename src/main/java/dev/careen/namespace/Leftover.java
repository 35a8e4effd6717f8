package dev.careen.namespace;

import dev.careen.cluster.api.Address;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.model.Meta;
import dev.careen.cluster.model.Pod;
import java.util.Collection;
import tools.jackson.databind.JsonNode;

/**
 * An object that is still in a namespace.
 *
 * @param graceSeconds the grace period of an unfinished pod, and otherwise zero
 * @param running whether a kubelet must confirm that it has stopped
 */
record Leftover(Resource resource, Meta meta, long graceSeconds, boolean running) {
    static Leftover from(Resource resource, JsonNode json) {
        if (!resource.equals(Resource.PODS)) {
            return new Leftover(resource, Meta.from(json), 0, false);
        }
        Pod pod = Pod.from(json);
        long grace = pod.isTerminal() ? 0 : pod.spec().graceSeconds();
        long granted = pod.meta().isTerminating() ? pod.meta().deletionGraceSeconds() : grace;
        return new Leftover(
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
