package dev.careen.drain.scheduler;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.careen.drain.scheduler.filter.Filter;
import dev.careen.drain.scheduler.filter.NodeFilters;
import dev.careen.drain.scheduler.filter.PodTopologySpread;
import dev.careen.drain.scheduler.filter.SuitableNodes;
import dev.careen.drain.scheduler.filter.VolumeFilters;
import dev.careen.drain.scheduler.resources.NodeResources;
import dev.careen.drain.scheduler.resources.NodeResourcesCache;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.node.Taint;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.TopologySpreadConstraint;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that would take a pod as one snapshot stands, whichever are drained and whatever its spread allows. They are
 * found as they are asked for, once for all pods of a shape. It serves one thread.
 */
public final class Vacancies {
    record Vacancy(Node node, NodeResources room, boolean lastResort) {}

    /** The search for one shape of pod among some nodes. Those just emptied come first, and those that are a last resort last. */
    final class Search {
        private final Filter filter;
        private final List<Node> nodes;
        private final int offset;
        private final List<Vacancy> found = new ArrayList<>();
        private int examined;

        private Search(Pod pod, List<Node> nodes, Filter filter) {
            this.filter = filter;
            this.nodes = nodes;
            this.offset = pod.name().hashCode();
            for (Node node : emptied.values()) {
                if (Collections.binarySearch(nodes, node, comparing(Node::name)) >= 0) {
                    examine(node);
                }
            }
        }

        /** Null if there are not that many. */
        @Nullable
        Vacancy get(int index) {
            for (; found.size() <= index && examined < 2 * nodes.size(); examined++) {
                Node node = nodes.get(Math.floorMod((long) offset + examined, nodes.size()));
                boolean secondRound = examined >= nodes.size();
                if (isLastResort(node) == secondRound && !emptied.containsKey(node.name())) {
                    examine(node);
                }
            }
            return index < found.size() ? found.get(index) : null;
        }

        private void examine(Node node) {
            if (filter.refusal(node) == null) {
                found.add(new Vacancy(node, nodeResources.on(node, pods), isLastResort(node)));
            }
        }
    }

    /** The search in one domain of a pod's spread, and the nodes of the peers that it has there. */
    record InDomain(Search search, List<Node> peers) {}

    /** A spread over more domains than this is left to a trial, which need not search each of them. */
    private static final int MOST_DOMAINS = 16;

    private final Snapshot cluster;
    private final Table<Pod> pods;
    private final Predicate<Node> queued;
    private final Map<String, Node> emptied = new LinkedHashMap<>();
    private final NodeResourcesCache nodeResources;
    private final Map<Shape, List<InDomain>> searches = new HashMap<>();

    /** {@code released} are the nodes that the last batch has emptied. The scheduler favours them, and a short search would seldom meet them. */
    public Vacancies(Snapshot cluster, Predicate<Node> queued, List<Node> released, NodeResourcesCache nodeResources) {
        this.cluster = cluster;
        this.pods = cluster.of(Pod.KIND);
        this.queued = queued;
        this.nodeResources = nodeResources;
        for (Node node : released) {
            cluster.of(Node.KIND).find(node.name()).ifPresent(now -> emptied.put(now.name(), now));
        }
    }

    Snapshot cluster() {
        return cluster;
    }

    boolean hasSearchedFor(Pod pod) {
        return searches.containsKey(Shape.of(pod));
    }

    /**
     * For a pod with at most one spread. Without any, all nodes are one domain. Empty if the domains are too many to
     * search, or fewer than the spread asks for.
     */
    List<InDomain> searchesFor(Pod pod) {
        return searches.computeIfAbsent(
                Shape.of(pod),
                any -> pod.spec().placement().spread().isEmpty()
                        ? List.of(new InDomain(searchAmong(pod, Filter.PASS), List.of()))
                        : byDomain(pod, pod.spec().placement().spread().get(0)));
    }

    /** A new search, among the nodes that this filter passes too. */
    Search searchAmong(Pod pod, Filter also) {
        SuitableNodes.Sifted sifted = SuitableNodes.of(pod, cluster.known(Node.KIND))
                .sift(Filter.all(VolumeFilters.reach(pod, cluster), also));
        return new Search(pod, sifted.nodes(), takes(pod, sifted.rest()));
    }

    private List<InDomain> byDomain(Pod pod, TopologySpreadConstraint spread) {
        Set<String> domains = PodTopologySpread.domainsOf(spread, pod, cluster).keySet();
        if (spread.topologyKey().equals(Node.HOSTNAME)
                || domains.size() > MOST_DOMAINS
                || domains.size() < spread.minDomains()) {
            return List.of();
        }
        SuitableNodes suitable = SuitableNodes.of(pod, cluster.known(Node.KIND));
        Filter takes = takes(pod, VolumeFilters.reach(pod, cluster));
        Map<String, InDomain> found = new TreeMap<>();
        for (String domain : domains) {
            found.put(
                    domain,
                    new InDomain(new Search(pod, suitable.in(spread.topologyKey(), domain), takes), new ArrayList<>()));
        }
        for (PodTopologySpread.Peer peer : PodTopologySpread.peersOf(spread, pod, cluster)) {
            requireNonNull(found.get(peer.domain())).peers().add(peer.node());
        }
        return List.copyOf(found.values());
    }

    private Filter takes(Pod pod, Filter also) {
        return Filter.all(
                node -> NodeFilters.closure(pod, node), also, Scheduler.besidePods(pod, cluster, nodeResources));
    }

    private boolean isLastResort(Node node) {
        for (Taint taint : node.taints()) {
            if (!taint.forbidsScheduling()) {
                return true;
            }
        }
        return queued.test(node);
    }
}
