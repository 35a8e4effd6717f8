package dev.careen.plan;

import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.PriorityClass;

/** The order in which a node's pods leave: what others depend on goes last. */
enum Wave {
    ORDINARY,
    CLUSTER_CRITICAL,
    NODE_CRITICAL;

    static Wave of(Pod pod) {
        return switch (pod.spec().priorityClassName()) {
            case PriorityClass.NODE_CRITICAL -> NODE_CRITICAL;
            case PriorityClass.CLUSTER_CRITICAL -> CLUSTER_CRITICAL;
            default -> ORDINARY;
        };
    }
}
