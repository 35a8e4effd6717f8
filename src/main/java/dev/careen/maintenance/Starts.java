package dev.careen.maintenance;

import dev.careen.cluster.model.Node;
import dev.careen.plan.Plan;
import dev.careen.plan.Wait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of a maintenance's queued nodes start now, and why the others do not.
 *
 * @param plan the plan that let them start
 * @param needsRelease whether nothing but a release can let another start
 */
record Starts(List<Node> nodes, @Nullable Plan plan, List<QueueWait> waits, boolean needsRelease) {
    static final Starts NONE = new Starts(List.of(), null, List.of(), false);

    static Starts heldUpBy(Wait wait, boolean needsRelease) {
        return new Starts(List.of(), null, List.of(QueueWait.ofAll(wait)), needsRelease);
    }
}
