package dev.careen.maintenance;

import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Ref;
import dev.careen.plan.Wait;
import java.util.List;
import java.util.stream.Stream;

/**
 * A node that has started. A released one is kept like this, and counts as out, until it is Ready.
 *
 * @param uid tells the node from a new one of the same name
 * @param elapsedSeconds how long it has been draining, not counting time paused or cut off
 */
record NodeProgress(
        String name, String uid, NodePhase phase, int total, int gone, long elapsedSeconds, List<Wait> waitingOn) {
    static final int MOST_WAITS = 10;

    NodeProgress {
        waitingOn = waitingOn == null
                ? List.of()
                : waitingOn.stream().limit(MOST_WAITS).toList();
    }

    static NodeProgress starting(Node node, int pods) {
        return new NodeProgress(node.name(), node.meta().uid(), NodePhase.Draining, pods, 0, 0, List.of())
                .waiting("is being cordoned.");
    }

    boolean is(NodePhase other) {
        return phase == other;
    }

    NodeProgress in(NodePhase next, List<Wait> waits) {
        return new NodeProgress(name, uid, next, total, gone, elapsedSeconds, waits);
    }

    NodeProgress waiting(List<Wait> waits) {
        return in(phase, waits);
    }

    NodeProgress waiting(String predicate) {
        return waiting(List.of(about(predicate)));
    }

    /** Keeps what it was waiting on, after the reason. */
    NodeProgress failed(Wait reason) {
        return in(
                NodePhase.Failed,
                Stream.concat(Stream.of(reason), waitingOn.stream()).toList());
    }

    /** A pod that arrives raises the total, so that progress never runs backwards. */
    NodeProgress withRemaining(int pods) {
        int nowGone = Math.max(gone, total - pods);
        return new NodeProgress(name, uid, phase, nowGone + pods, nowGone, elapsedSeconds, waitingOn);
    }

    NodeProgress withElapsed(long seconds) {
        return new NodeProgress(name, uid, phase, total, gone, seconds, waitingOn);
    }

    Wait about(String predicate) {
        return new Wait(new Ref("Node", "", name), "Node " + name + " " + predicate);
    }
}
