package dev.careen.maintenance;

import dev.careen.cluster.model.Ref;
import dev.careen.plan.Wait;

/** Why a queued node does not start. An empty {@code node} stands for all of them. */
record QueueWait(String node, Ref subject, String message) {
    static QueueWait ofAll(Wait wait) {
        return of("", wait);
    }

    static QueueWait of(String node, Wait wait) {
        return new QueueWait(node, wait.subject(), wait.message());
    }

    Wait asWait() {
        return new Wait(subject, message);
    }
}
