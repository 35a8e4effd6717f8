package dev.careen.cluster.model;

import static java.util.Objects.requireNonNull;

/**
 * The record on a pod that its ReplicaSet was made to let go: enough to finish or undo the surge after a crash.
 *
 * @param hash the {@code pod-template-hash} label that was removed
 * @param available how many pods the workload had available then, this one included
 */
public record SurgeMark(String maintenance, String hash, Owner owner, int available) {
    public SurgeMark {
        requireNonNull(maintenance);
        requireNonNull(hash);
        requireNonNull(owner);
    }
}
