package dev.careen.maintenance;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.careen.plan.Wait;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A maintenance's status. Each node is in exactly one of the three lists, and only those that are out have detail, so
 * that 5,000 of them fit in etcd.
 *
 * @param phase null until the nodes have been fixed
 * @param summary the counts, for kubectl's column; {@code message} is the first thing it waits on
 */
record Progress(
        @Nullable Phase phase,
        String summary,
        String message,
        List<String> queued,
        List<QueueWait> queueWaitingOn,
        List<NodeProgress> out,
        List<String> released,
        List<Deletion> deleted,
        int deletedCount) {

    /** A pod that {@code deleteAfter} took past eviction. */
    @Schema(name = "DeletedPod")
    record Deletion(String node, String pod, String uid) {}

    static final Progress NONE = new Progress(null, "", "", List.of(), List.of(), List.of(), List.of(), List.of(), 0);

    private static final int MOST_DELETIONS = 250;
    private static final int MOST_WAITS = 500;

    Progress {
        summary = requireNonNullElse(summary, "");
        message = requireNonNullElse(message, "");
        queued = requireNonNullElse(queued, List.of());
        queueWaitingOn = requireNonNullElse(queueWaitingOn, List.of());
        out = requireNonNullElse(out, List.of());
        released = requireNonNullElse(released, List.of());
        deleted = requireNonNullElse(deleted, List.of());
    }

    static Progress queueing(List<String> nodes) {
        return NONE.withNodes(nodes, List.of(), List.of());
    }

    /** For a maintenance that cannot begin, and so has no nodes. */
    static Progress refused(String why) {
        return new Progress(Phase.Failed, "no nodes", why, List.of(), List.of(), List.of(), List.of(), List.of(), 0);
    }

    int size() {
        return queued.size() + out.size() + released.size();
    }

    Stream<NodeProgress> in(NodePhase nodePhase) {
        return out.stream().filter(node -> node.is(nodePhase));
    }

    boolean hasFailed() {
        return in(NodePhase.Failed).findAny().isPresent();
    }

    int count(NodePhase nodePhase) {
        int listed =
                nodePhase == NodePhase.Queued ? queued.size() : nodePhase == NodePhase.Released ? released.size() : 0;
        return listed + (int) in(nodePhase).count();
    }

    Progress withNodes(List<String> nowQueued, List<NodeProgress> nowOut, List<String> nowReleased) {
        return new Progress(
                phase, summary, message, nowQueued, queueWaitingOn, nowOut, nowReleased, deleted, deletedCount);
    }

    Progress withOut(List<NodeProgress> nodes) {
        return withNodes(queued, nodes, released);
    }

    Progress with(NodeProgress node) {
        return withOut(out.stream()
                .map(each -> each.name().equals(node.name()) ? node : each)
                .toList());
    }

    Progress withDeletions(List<Deletion> more) {
        List<Deletion> fresh =
                more.stream().filter(each -> !deleted.contains(each)).toList();
        List<Deletion> all = Stream.concat(deleted.stream(), fresh.stream()).toList();
        List<Deletion> latest = all.subList(Math.max(0, all.size() - MOST_DELETIONS), all.size());
        return new Progress(
                phase, summary, message, queued, queueWaitingOn, out, released, latest, deletedCount + fresh.size());
    }

    /** With the phase and the summaries worked out from the nodes. */
    Progress concluded(Starts starts) {
        List<QueueWait> queueWaits = queued.isEmpty() ? List.of() : starts.waits();
        String counts = Arrays.stream(NodePhase.values())
                .filter(each -> count(each) > 0)
                .map(each -> count(each) + " " + each.name().toLowerCase(Locale.ROOT))
                .collect(joining(", "));
        Stream<Wait> waits = Stream.of(in(NodePhase.Failed), in(NodePhase.Draining))
                .flatMap(nodes -> nodes)
                .flatMap(node -> node.waitingOn().stream());
        String first = Stream.concat(waits, queueWaits.stream().map(QueueWait::asWait))
                .map(Wait::message)
                .findFirst()
                .orElse("");
        int share = MOST_WAITS
                / Math.max(1, (int)
                        out.stream().filter(node -> !node.waitingOn().isEmpty()).count());
        List<NodeProgress> trimmed = out.stream()
                .map(node -> node.waiting(node.waitingOn().stream().limit(share).toList()))
                .toList();
        return new Progress(
                phaseGiven(starts), counts, first, queued, queueWaits, trimmed, released, deleted, deletedCount);
    }

    private Phase phaseGiven(Starts starts) {
        if (hasFailed()) {
            return Phase.Failed;
        }
        if (count(NodePhase.Released) == size()) {
            return Phase.Completed;
        }
        boolean settled = count(NodePhase.Draining) == 0
                && count(NodePhase.Drained) > 0
                && (queued.isEmpty() || starts.needsRelease());
        return settled ? Phase.Drained : Phase.Running;
    }

    /** Whether the two differ in something that must be stored at once, rather than with the next second's progress. */
    boolean isMilestoneAfter(Progress earlier) {
        return phase != earlier.phase || !milestones().equals(earlier.milestones());
    }

    private List<Object> milestones() {
        return List.of(
                queued.size(),
                deletedCount,
                out.stream().map(node -> node.name() + node.phase()).toList());
    }
}
