package dev.careen.maintenance.marks;

import dev.careen.kube.meta.Marks;
import dev.careen.kube.meta.OwnerReference;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.SurgeMark;
import dev.careen.util.Json;
import tools.jackson.databind.node.ObjectNode;

/** The patches that put Careen's marks on a pod, and take them off. */
public final class PodPatches {
    private PodPatches() {}

    /** Without the label its ReplicaSet lets it go and starts another, while its Service and budget still count it. */
    public static ObjectNode surge(Pod pod, SurgeMark mark) {
        ObjectNode patch = pod.meta().guardedPatch();
        patch.withObject("/metadata/labels").putNull(Marks.TEMPLATE_HASH);
        patch.withObject("/metadata/annotations").put(Marks.SURGE, Json.write(mark));
        return patch;
    }

    /** Tells Careen's Job controller that the eviction which follows is no failure of the pod's. */
    public static ObjectNode evictedBy(Pod pod, String maintenance) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata")
                .put("uid", pod.uid())
                .withObject("/annotations")
                .put(Marks.EVICTED_BY, maintenance);
        return patch;
    }

    /** With its label back, a surged pod is adopted by its ReplicaSet. */
    public static ObjectNode unmarked(Pod pod) {
        ObjectNode patch = pod.meta().guardedPatch();
        ObjectNode annotations = patch.withObject("/metadata/annotations").putNull(Marks.EVICTED_BY);
        if (pod.surge() != null) {
            annotations.putNull(Marks.SURGE);
            patch.withObject("/metadata/labels")
                    .put(Marks.TEMPLATE_HASH, pod.surge().hash());
        }
        return patch;
    }

    /** With its owner reference back too, the garbage collector deletes it if that ReplicaSet is gone or goes. */
    public static ObjectNode returnedTo(OwnerReference owner, Pod pod) {
        ObjectNode patch = unmarked(pod);
        patch.withObject("/metadata")
                .putArray("ownerReferences")
                .add(((ObjectNode) Json.tree(owner)).put("controller", true).put("blockOwnerDeletion", true));
        return patch;
    }
}
