package dev.careen.plan.simulation;

import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.Members;
import dev.careen.drain.rules.Outage;
import dev.careen.drain.rules.PdbEvaluation;
import dev.careen.drain.rules.Replicas;
import dev.careen.drain.scheduler.filter.SuitableNodes;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.node.Taint;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.SchedulingConstraints;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The moves of a batch, and the Pending pods, that can bear on each other's places or on the order in which they leave.
 * Those of different pools seldom do, so each contest is tried alone and a tight pool neither slows nor changes another.
 */
final class Contest {
    private final Set<String> keys = new HashSet<>();
    private final Set<SuitableNodes> pools = new HashSet<>();

    /** The workloads, budgets, claims and Services through which its pods may wait for others. */
    private final Set<Ref> shared = new HashSet<>();

    /** By namespace: the pods that leave, and those that arrive. */
    private final Map<String, List<Pod>> pods = new HashMap<>();

    private Contest() {}

    static List<Contest> among(List<Move> moves, List<Pod> pending, DrainContext context) {
        Map<String, Contest> byNode = new LinkedHashMap<>();
        moves.forEach(move ->
                byNode.computeIfAbsent(move.pod().node(), any -> new Contest()).add(move, context.cluster()));
        List<Outage> outages = Outage.ofDraining(byNode.keySet(), context);
        for (Outage outage : outages) {
            outage.backends().stream()
                    .flatMap(backend -> Stream.ofNullable(byNode.get(backend.node())))
                    .forEach(part -> part.shared.add(outage.service()));
        }
        List<Contest> parts = new ArrayList<>(byNode.values());
        for (Pod pod : pending) {
            var waiting = new Contest();
            waiting.addArrival(pod, context.cluster());
            parts.add(waiting);
        }
        boolean allTied = losesAWebhook(outages, context)
                || moves.stream()
                        .flatMap(move -> move.arrival().stream())
                        .anyMatch(next -> !next.pinnedTo().isEmpty())
                || parts.stream().anyMatch(Contest::reachesAnyPod);
        List<Contest> contests = new ArrayList<>();
        for (Contest part : parts) {
            List<Contest> tied = contests.stream()
                    .filter(other -> allTied || part.isTiedTo(other))
                    .toList();
            contests.removeAll(tied);
            contests.add(Stream.concat(tied.stream(), Stream.of(part))
                    .reduce(Contest::join)
                    .orElseThrow());
        }
        return contests;
    }

    boolean includes(Pod pod) {
        return keys.contains(pod.meta().key());
    }

    private void add(Move move, Snapshot cluster) {
        addPod(move.pod(), cluster);
        move.arrival().ifPresent(next -> addArrival(next.pod(), cluster));
        shared.add(move.subject());
    }

    private void addArrival(Pod pod, Snapshot cluster) {
        addPod(pod, cluster);
        pools.add(SuitableNodes.of(pod, cluster.of(Node.KIND)));
    }

    private void addPod(Pod pod, Snapshot cluster) {
        keys.add(pod.meta().key());
        pods.computeIfAbsent(pod.namespace(), any -> new ArrayList<>()).add(pod);
        Replicas.of(pod, cluster).map(Members::wholeOf).ifPresent(shared::add);
        PdbEvaluation.budgetsOf(pod, cluster).forEach(budget -> shared.add(budget.ref()));
        pod.claims().forEach(claim -> shared.add(new Ref("PersistentVolumeClaim", pod.namespace(), claim)));
    }

    private Contest join(Contest other) {
        keys.addAll(other.keys);
        pools.addAll(other.pools);
        shared.addAll(other.shared);
        other.pods.forEach((namespace, more) ->
                pods.computeIfAbsent(namespace, any -> new ArrayList<>()).addAll(more));
        return this;
    }

    /** The last backend of a webhook waits for pods in any pool. */
    private static boolean losesAWebhook(List<Outage> outages, DrainContext context) {
        return context.webhooks()
                .all()
                .anyMatch(webhook ->
                        outages.stream().anyMatch(outage -> outage.service().equals(webhook.service())));
    }

    /** An affinity may reach into any namespace, and a pod that tolerates the cordon may take the room that any other leaves. */
    private boolean reachesAnyPod() {
        return allPods()
                .map(pod -> pod.spec().placement())
                .anyMatch(rules -> rules.crossNamespace() || rules.tolerates(Taint.CORDON));
    }

    private boolean isTiedTo(Contest other) {
        return pools.stream().anyMatch(pool -> other.pools.stream().anyMatch(pool::overlap))
                || shared.stream().anyMatch(other.shared::contains)
                || allPods()
                        .anyMatch(pod -> other.pods.getOrDefault(pod.namespace(), List.of()).stream()
                                .anyMatch(neighbour -> heeds(pod, neighbour) || heeds(neighbour, pod)));
    }

    private static boolean heeds(Pod pod, Pod other) {
        SchedulingConstraints rules = pod.spec().placement();
        return rules.counts(other.meta().labels())
                || rules.prefersBy(other.meta().labels());
    }

    private Stream<Pod> allPods() {
        return pods.values().stream().flatMap(List::stream);
    }
}
