package dev.careen.plan;

import dev.careen.cluster.model.Pod;

/** What the drain does about one pod now. {@code why} says what the pod waits for, if it does. */
public record Turn(Pod pod, Step step, String why) {
    public enum Step {
        EVICT,
        SURGE,
        /** For something in particular. */
        WAIT,
        /** For the pods of an earlier wave. */
        LATER
    }

    static Turn evict(Pod pod) {
        return new Turn(pod, Step.EVICT, "is being evicted.");
    }

    static Turn waiting(Pod pod, String why) {
        return new Turn(pod, Step.WAIT, why);
    }

    public Wait asWait() {
        return new Wait(pod.ref(), pod.ref() + " " + why);
    }
}
