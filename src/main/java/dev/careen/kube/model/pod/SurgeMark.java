package dev.careen.kube.model.pod;

import dev.careen.kube.meta.Names;
import dev.careen.kube.meta.OwnerReference;

/**
 * The record on a pod that its ReplicaSet was made to let go: enough to finish or undo the surge after a crash.
 *
 * @param hash the {@code pod-template-hash} label that was removed
 * @param available how many of the workload's other pods must be available before this one leaves
 */
public record SurgeMark(String maintenance, String hash, OwnerReference owner, int available) {
    public SurgeMark {
        // Anyone who may patch a pod can write this; what Careen would not have written is no mark.
        if (!Names.isSubdomain(maintenance)
                || !Names.isLabelValue(hash)
                || !owner.kind().equals("ReplicaSet")) {
            throw new IllegalArgumentException("not a surge mark");
        }
    }
}
