package dev.careen.maintenance;

import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.maintenance.marks.PreDrainState;
import dev.careen.maintenance.model.NodeStatus;
import dev.careen.plan.rules.Replicas;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the leader remembers of a node between passes. After a crash the clock resumes from the stored status. */
final class NodeMemory {
    /** A longer gap between two passes is time cut off. */
    private static final Duration LONGEST_STEP = Duration.ofSeconds(30);

    private static final long STORED_EVERY_SECONDS = 10;
    private static final int MOST_ROUNDS = 3;

    private final Map<String, Set<String>> podsSeen = new HashMap<>();
    private final Map<String, Integer> arrivals = new HashMap<>();
    private Duration elapsed;
    private @Nullable Instant lastTick;

    NodeMemory(NodeStatus stored) {
        this.elapsed = Duration.ofSeconds(stored.elapsedSeconds());
    }

    void tick(Instant now, boolean counts) {
        Duration step = lastTick == null || !counts ? Duration.ZERO : Duration.between(lastTick, now);
        if (!step.isNegative() && step.compareTo(LONGEST_STEP) <= 0) {
            elapsed = elapsed.plus(step);
        }
        lastTick = counts ? now : null;
    }

    /** For a drained node that has to be drained again. */
    void restart() {
        elapsed = Duration.ZERO;
        lastTick = null;
    }

    boolean isPast(Duration limit) {
        return elapsed.compareTo(limit) >= 0;
    }

    /** Coarse, so that the clock alone seldom causes a write. */
    long storedSeconds() {
        return elapsed.toSeconds() / STORED_EVERY_SECONDS * STORED_EVERY_SECONDS;
    }

    /** Notes the pods on the node, and names a workload that has come back more than a few times. */
    Optional<Ref> keepsReturning(List<Pod> pods, PreDrainState departures, Snapshot cluster) {
        Set<String> arrived = new HashSet<>();
        for (Pod pod : pods) {
            Replicas.of(pod, cluster)
                    .map(replicas -> replicas.owner().uid())
                    .filter(owner -> pod.isActive()
                            && podsSeen.computeIfAbsent(owner, any -> new HashSet<>())
                                    .add(pod.uid()))
                    .ifPresent(arrived::add);
        }
        // One burst of pods that were bound just before the cordon is no return.
        arrived.forEach(owner -> arrivals.merge(owner, 1, Integer::sum));
        return departures.workloads().stream()
                .filter(baseline -> arrivals.getOrDefault(baseline.owner().uid(), 0) > MOST_ROUNDS)
                .filter(baseline ->
                        podsSeen.getOrDefault(baseline.owner().uid(), Set.of()).size() > MOST_ROUNDS * baseline.pods())
                .findFirst()
                .map(baseline -> baseline.replicas(cluster).ref());
    }
}
