package dev.careen.plan.whatif;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.Replacement;
import dev.careen.drain.scheduler.Packing;
import dev.careen.drain.scheduler.Scheduler;
import dev.careen.drain.scheduler.SchedulingResult;
import dev.careen.drain.scheduler.resources.NodeResourcesCache;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The cluster once the scheduler has dealt with some replacements, and with those of the pods that they preempt.
 *
 * @param pending the replacements that find no node
 * @param preempting the replacements that take another pod's room
 * @param unadmitted the replacements that are never created, because a webhook that must admit them stays down
 */
record Rescheduling(Snapshot after, List<Attempt> pending, List<Attempt> preempting, List<Replacement> unadmitted) {

    /** A replacement, and what the scheduler made of it. */
    record Attempt(Replacement replacement, SchedulingResult result) {
        Pod pod() {
            return replacement.pod();
        }
    }

    static Rescheduling of(List<Replacement> replacements, Snapshot cluster) {
        if (cluster.of(Node.KIND).size() == 0) {
            var nowhere = new SchedulingResult("", List.of(), "no node is left", false, false, 0);
            return new Rescheduling(
                    cluster,
                    replacements.stream()
                            .map(next -> new Attempt(next, nowhere))
                            .toList(),
                    List.of(),
                    List.of());
        }
        Supplier<Scheduler> schedulers =
                () -> new Scheduler(cluster, node -> false, node -> false, Selector.NOTHING, new NodeResourcesCache());
        List<Attempt> pending = new ArrayList<>();
        List<Attempt> preempting = new ArrayList<>();
        Snapshot state = cluster;
        // A template may outrank its running pod, so two workloads could preempt each other without end.
        Set<String> preempted = new HashSet<>();
        for (List<Replacement> round = replacements; !round.isEmpty(); ) {
            Packing packing = Packing.of(round, state, schedulers);
            List<Replacement> displaced = new ArrayList<>();
            for (Replacement next : round) {
                var attempt = new Attempt(
                        next,
                        requireNonNull(packing.results().get(next.pod().meta().key())));
                if (attempt.result().node().isEmpty()) {
                    pending.add(attempt);
                } else if (!attempt.result().victims().isEmpty()) {
                    preempting.add(attempt);
                    displaced.addAll(replacementsOf(attempt.result().victims(), cluster));
                }
            }
            state = packing.after();
            round = displaced.stream()
                    .filter(next -> preempted.add(next.pod().meta().key()))
                    .toList();
        }
        return new Rescheduling(state, pending, preempting, List.of());
    }

    /** A replacement reaches the scheduler only once each webhook that must admit it has a backend again. */
    static Rescheduling of(List<Replacement> replacements, List<DownWebhook> down, Snapshot cluster) {
        var outcome = new Rescheduling(cluster, List.of(), List.of(), replacements);
        while (true) {
            Snapshot state = outcome.after;
            Map<Boolean, List<Replacement>> byRefusal = outcome.unadmitted.stream()
                    .collect(partitioningBy(next -> down.stream().anyMatch(webhook -> webhook.refuses(next, state))));
            List<Replacement> admitted = requireNonNull(byRefusal.get(false));
            if (admitted.isEmpty()) {
                return outcome;
            }
            Rescheduling round = of(
                    Stream.concat(outcome.pending.stream().map(Attempt::replacement), admitted.stream())
                            .toList(),
                    state);
            outcome = new Rescheduling(
                    round.after,
                    round.pending,
                    Stream.concat(outcome.preempting.stream(), round.preempting.stream())
                            .toList(),
                    requireNonNull(byRefusal.get(true)));
        }
    }

    boolean placesAll() {
        return pending.isEmpty() && unadmitted.isEmpty();
    }

    /** The pods that their owners make for these. A DaemonSet makes none on another node. */
    static List<Replacement> replacementsOf(Collection<Pod> pods, Snapshot cluster) {
        return pods.stream()
                .filter(pod -> DrainContext.mustLeave(pod, Selector.EVERYTHING, cluster))
                .flatMap(pod -> Replacement.of(pod, cluster).stream())
                .toList();
    }

    Stream<Pod> victims() {
        return preempting.stream().flatMap(attempt -> attempt.result().victims().stream());
    }
}
