package dev.careen.drain.scheduler;

import dev.careen.drain.rules.Replacement;
import dev.careen.drain.scheduler.filter.Filter;
import dev.careen.drain.scheduler.filter.InterPodAffinity;
import dev.careen.drain.scheduler.filter.NodeFilters;
import dev.careen.drain.scheduler.filter.PodTopologySpread;
import dev.careen.drain.scheduler.filter.SuitableNodes;
import dev.careen.drain.scheduler.filter.VolumeFilters;
import dev.careen.drain.scheduler.resources.NodeResourcesCache;
import dev.careen.drain.scheduler.resources.ResourceRequests;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.node.Taint;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;

/** Finds one replacement a node as the default scheduler would: filters, the emptiest that passes, else preemption. */
public final class Scheduler {
    /** Like the real scheduler, this stops looking once it has enough candidates. */
    static final int FEWEST_CANDIDATES = 6;

    private static final int MOST_CANDIDATES = 100;

    private final Snapshot start;
    private final Table<Node> nodes;
    private final Predicate<Node> draining;
    private final Predicate<Node> queued;
    private final Selector autoscaled;
    private final NodeResourcesCache nodeResources;
    private final Shortage shortage;
    private final IdentityHashMap<List<Node>, List<Node>> closed = new IdentityHashMap<>();

    /** {@code draining} nodes are taken as cordoned, and {@code queued} ones as a last resort. */
    public Scheduler(
            Snapshot cluster,
            Predicate<Node> draining,
            Predicate<Node> queued,
            Selector autoscaled,
            NodeResourcesCache nodeResources) {
        this.start = cluster;
        this.nodes = cluster.known(Node.KIND);
        this.draining = draining;
        this.queued = queued;
        this.autoscaled = autoscaled;
        this.nodeResources = nodeResources;
        this.shortage = new Shortage(nodes, cluster.of(Pod.KIND), nodeResources);
    }

    /** An instance serves one thread, because of what it remembers. */
    public Scheduler forAnotherThread() {
        return new Scheduler(start, draining, queued, autoscaled, new NodeResourcesCache());
    }

    /** A pod with a candidate for each of the {@code together} that are placed with it fits in any order of arrival. */
    public SchedulingResult place(Replacement replacement, int together, Snapshot cluster) {
        int enough = Math.max(FEWEST_CANDIDATES, Math.min(together, MOST_CANDIDATES));
        return place(
                replacement,
                found -> found.size() >= enough,
                false,
                cluster,
                candidates -> emptiest(replacement.pod(), candidates, cluster));
    }

    /** Where room is tight the choice of node matters, so this scores as the scheduler does. */
    public SchedulingResult placeByScore(Replacement replacement, Snapshot cluster, Random dice) {
        return place(
                replacement,
                found -> found.size() >= MOST_CANDIDATES,
                true,
                cluster,
                candidates -> Scoring.best(replacement.pod(), candidates, cluster, nodeResources, queued, dice));
    }

    /** A place for the pod, if the other arrivals could not take all its candidates from it in any order. */
    public Optional<SchedulingResult> placeSurely(Replacement replacement, Arrivals arrivals, Snapshot cluster) {
        RoomProof proof = arrivals.proofFor(replacement.pod());
        if (proof == null) {
            return Optional.empty();
        }
        Table<Pod> pods = cluster.of(Pod.KIND);
        Predicate<List<Node>> enough = found -> {
            Node latest = found.get(found.size() - 1);
            proof.add(latest, nodeResources.on(latest, pods), cluster);
            return proof.holds() && found.size() >= FEWEST_CANDIDATES;
        };
        SchedulingResult result = place(
                replacement, enough, false, cluster, candidates -> emptiest(replacement.pod(), candidates, cluster));
        return proof.holds() ? Optional.of(result.shownBy(proof)) : Optional.empty();
    }

    /** The refusal of a pod that finds no room in any order of arrival, as long as no other pod preempts. */
    public Optional<SchedulingResult> refuseSurely(Replacement replacement, Snapshot cluster) {
        Pod pod = replacement.pod();
        return shortage.explain(pod, open(pod))
                .filter(any -> replacement.pinnedTo().isEmpty())
                .map(why -> new SchedulingResult("", List.of(), why, false, fitsFreshNode(pod, cluster), 0));
    }

    boolean fitsNowhere(Pod pod) {
        return shortage.explain(pod, open(pod)).isPresent();
    }

    boolean isDraining(Node node) {
        return draining.test(node);
    }

    /** {@code enough} is asked once after each candidate that is found. Unless they are {@code scored}, nodes that the pod avoids come last. */
    private SchedulingResult place(
            Replacement replacement,
            Predicate<List<Node>> enough,
            boolean scored,
            Snapshot cluster,
            Function<List<Node>, Node> choose) {
        Pod pod = replacement.pod();
        if (!replacement.pinnedTo().isEmpty()) {
            return pinned(pod, replacement.pinnedTo(), cluster);
        }
        SuitableNodes suitable = SuitableNodes.of(pod, nodes);
        Filter reach = VolumeFilters.reach(pod, cluster);
        SuitableNodes.Sifted sifted =
                suitable.sift(Filter.all(reach, PodTopologySpread.of(pod, cluster, this::isCordoned)));
        Filter fits = Filter.all(sifted.rest(), besidePods(pod, cluster, nodeResources));
        Filter open = open(pod);
        boolean mayReturn = pod.spec().placement().tolerates(Taint.CORDON)
                && sifted.nodes().stream().anyMatch(node -> draining.test(node) && fits.refusal(node) == null);
        var refusals = new Refusals(suitable);
        List<Node> candidates = sample(pod, sifted.nodes(), Filter.all(open, fits), enough, scored, refusals);
        if (!candidates.isEmpty()) {
            return new SchedulingResult(
                    choose.apply(candidates).name(), List.of(), "", mayReturn, false, candidates.size());
        }
        sifted.refused().forEach(alike -> refusals.add(alike, closedAmong(alike.nodes()), open));
        String why = refusals.explain();
        if (mayReturn) {
            return new SchedulingResult("", List.of(), why, true, false, 0);
        }
        Filter reachable = Filter.all(open, reach);
        List<Node> within = PodTopologySpread.mayPreemptAPeer(pod, cluster) ? suitable.all() : sifted.nodes();
        Table<Pod> pods = cluster.of(Pod.KIND);
        return Preemption.best(
                        pod,
                        within.stream()
                                .filter(node -> nodeResources.mayFitByPreemption(pod, node, pods)
                                        && reachable.refusal(node) == null),
                        cluster,
                        state -> hasRoom(pod, state))
                .map(choice -> new SchedulingResult(choice.node().name(), choice.victims(), why, false, false, 0))
                .orElseGet(() -> new SchedulingResult("", List.of(), why, false, fitsFreshNode(pod, cluster), 0));
    }

    /** Those that may be closed to a pod. */
    private List<Node> closedAmong(List<Node> alike) {
        return closed.computeIfAbsent(
                alike,
                any -> alike.stream()
                        .filter(node -> isCordoned(node) || !node.heldBy().isEmpty())
                        .toList());
    }

    boolean isCordoned(Node node) {
        return node.cordoned() || draining.test(node);
    }

    /** Whether the pod would fit on this one node, were it not cordoned. */
    public static boolean fits(Pod pod, Node node, Snapshot cluster) {
        Filter room = hasRoom(
                pod, cluster, other -> other.cordoned() && !other.name().equals(node.name()), new NodeResourcesCache());
        return suits(pod, cluster).refusal(node) == null && room.refusal(node) == null;
    }

    /** A pod that names its node skips the scheduler, and the kubelet takes it or fails it. */
    private SchedulingResult pinned(Pod pod, String name, Snapshot cluster) {
        Optional<Node> node = cluster.of(Node.KIND).find(name);
        boolean returns = node.filter(draining).isPresent();
        Filter resources = NodeFilters.resources(pod, cluster.of(Pod.KIND), nodeResources);
        boolean fits = !returns
                && node.filter(found -> resources.refusal(found) == null).isPresent();
        return new SchedulingResult(
                fits ? name : "", List.of(), "its template names the node " + name, returns, false, fits ? 1 : 0);
    }

    private Filter open(Pod pod) {
        return node -> draining.test(node) ? "are being drained" : NodeFilters.closure(pod, node);
    }

    /** The filters that no other pod has a say in. */
    public static Filter suits(Pod pod, Snapshot cluster) {
        return Filter.all(NodeFilters.suitability(pod.spec().placement()), VolumeFilters.reach(pod, cluster));
    }

    /** The filters that depend on the other pods. */
    private Filter hasRoom(Pod pod, Snapshot cluster) {
        return hasRoom(pod, cluster, this::isCordoned, nodeResources);
    }

    private static Filter hasRoom(
            Pod pod, Snapshot cluster, Predicate<Node> cordoned, NodeResourcesCache nodeResources) {
        return Filter.all(PodTopologySpread.of(pod, cluster, cordoned), besidePods(pod, cluster, nodeResources));
    }

    /** The filters that depend on the other pods, but for the spread. */
    static Filter besidePods(Pod pod, Snapshot cluster, NodeResourcesCache nodeResources) {
        Table<Pod> pods = cluster.of(Pod.KIND);
        return Filter.all(
                NodeFilters.hostPorts(pod, pods),
                NodeFilters.resources(pod, pods, nodeResources),
                VolumeFilters.use(pod, cluster),
                InterPodAffinity.of(pod, cluster));
    }

    private List<Node> sample(
            Pod pod, List<Node> among, Filter filter, Predicate<List<Node>> enough, boolean scored, Refusals refusals) {
        List<Node> preferred = new ArrayList<>();
        List<Node> lastResort = new ArrayList<>();
        long offset = pod.name().hashCode();
        for (int i = 0; i < among.size(); i++) {
            Node node = among.get(Math.floorMod(offset + i, among.size()));
            String refusal = filter.refusal(node);
            if (refusal != null) {
                refusals.add(refusal);
            } else if (!scored && isLastResort(pod, node)) {
                lastResort.add(node);
            } else {
                preferred.add(node);
                if (enough.test(preferred)) {
                    break;
                }
            }
        }
        return preferred.isEmpty() ? lastResort : preferred;
    }

    private boolean isLastResort(Pod pod, Node node) {
        for (Taint taint : node.taints()) {
            // The node suits the pod, so it tolerates the taints that forbid it.
            if ((!taint.forbidsScheduling() || taint.key().equals(Taint.CORDON.key()))
                    && !pod.spec().placement().tolerates(taint)) {
                return true;
            }
        }
        return queued.test(node);
    }

    private Node emptiest(Pod pod, List<Node> candidates, Snapshot cluster) {
        ResourceRequests demand = ResourceRequests.of(pod);
        Table<Pod> pods = cluster.of(Pod.KIND);
        Node emptiest = candidates.get(0);
        double least = Double.MAX_VALUE;
        for (Node node : candidates) {
            double fullness = nodeResources.on(node, pods).fullnessWith(demand);
            if (fullness < least) {
                least = fullness;
                emptiest = node;
            }
        }
        return emptiest;
    }

    private boolean fitsFreshNode(Pod pod, Snapshot cluster) {
        return !autoscaled.equals(Selector.NOTHING)
                && AutoscaledNode.likeThose(
                                nodes.all().stream()
                                        .filter(node ->
                                                autoscaled.matches(node.meta().labels())),
                                cluster)
                        .anyMatch(fresh -> Filter.all(suits(pod, fresh.cluster()), hasRoom(pod, fresh.cluster()))
                                        .refusal(fresh.node())
                                == null);
    }
}
