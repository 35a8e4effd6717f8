package dev.careen.drain.scheduler;

import dev.careen.drain.rules.Replacement;
import dev.careen.drain.scheduler.filter.SuitableNodes;
import dev.careen.drain.scheduler.filter.VolumeFilters;
import dev.careen.drain.scheduler.resources.ResourceRequests;
import dev.careen.kube.meta.selector.Requirement;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.HostPort;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodAffinityTerm;
import dev.careen.kube.model.pod.SchedulingConstraints;
import dev.careen.kube.model.pod.TopologySpreadConstraint;
import dev.careen.kube.snapshot.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pods that reach the scheduler during one batch, in an order that nobody controls. */
public final class Arrivals {

    /** The arrivals of one shape. */
    static final class Group {
        final Pod model;
        final ResourceRequests requests;
        final int volumes;
        private final SuitableNodes suitable;
        /** The groups that cannot share a node with it, itself perhaps among them. */
        final Set<Group> rivals = new HashSet<>();

        private int size;
        /** Whether another arrival could close more than a node to it, such as a zone. */
        private boolean unbounded;

        /** Whether its spread counts its own pods. */
        private boolean countsItself;

        /** Whether one of them names its node, which then need not suit it. */
        private boolean pinned;

        private Group(Pod model, Table<Node> nodes) {
            this.model = model;
            this.requests = ResourceRequests.of(model);
            this.volumes = VolumeFilters.mostAttachedFor(model);
            this.suitable = SuitableNodes.of(model, nodes);
        }

        int size() {
            return size;
        }

        boolean countsInItsSpread() {
            return countsItself;
        }

        /** Whether each other arrival can close at most one node to it. */
        boolean isBounded() {
            return !unbounded;
        }

        /** False only for a single pod and its own group. */
        private boolean arrivesBeside(Group other) {
            return !other.equals(this) || size > 1;
        }
    }

    private final Map<Shape, Group> groups = new LinkedHashMap<>();
    /** By the values of their labels, whatever the key. */
    private final Map<String, List<Group>> byLabel = new HashMap<>();

    private final int size;
    private final boolean alike;
    private final Map<SuitableNodes, Load> loads = new HashMap<>();
    private final Map<Integer, List<Group>> byPort = new HashMap<>();

    public Arrivals(List<Replacement> arriving, Table<Node> nodes) {
        this.size = arriving.size();
        boolean same =
                arriving.isEmpty() || !arriving.get(0).pod().spec().placement().dependsOnPods();
        for (Replacement next : arriving) {
            Pod pod = next.pod();
            Group group = groups.computeIfAbsent(Shape.of(pod), any -> new Group(pod, nodes));
            if (group.size++ == 0) {
                same = same && pod.spec().equals(arriving.get(0).pod().spec());
                add(group);
            }
            group.pinned |= !next.pinnedTo().isEmpty();
        }
        this.alike = same;
        groups.values().forEach(this::findRivals);
    }

    public int size() {
        return size;
    }

    /** Pods that are all alike fare the same in any order. */
    public boolean areAlike() {
        return alike;
    }

    /** Null for a pod that is not among them. */
    @Nullable
    Group groupOf(Pod pod) {
        return groups.get(Shape.of(pod));
    }

    /** Null if no list of nodes can show that the pod fits, as when its own replicas change what its spread allows. */
    @Nullable
    RoomProof proofFor(Pod pod) {
        Group group = groupOf(pod);
        return group == null || group.unbounded || (group.countsItself && group.size > 1)
                ? null
                : proofWithinDomain(group);
    }

    /** For a group that is bounded, and the nodes of one domain of its spread, supposing that the spread allows that domain. */
    RoomProof proofWithinDomain(Group group) {
        int rivals = 0;
        for (Group rival : group.rivals) {
            rivals += rival.equals(group) ? rival.size - 1 : rival.size;
        }
        return new RoomProof(group, loads.computeIfAbsent(group.suitable, this::loadOn), rivals);
    }

    /** The pods of another pool take no room from this one. */
    private Load loadOn(SuitableNodes nodes) {
        List<Group> competing = new ArrayList<>(groups.values());
        competing.removeIf(group -> !group.pinned && !group.suitable.equals(nodes) && !group.suitable.overlap(nodes));
        return Load.of(competing);
    }

    private void add(Group group) {
        for (HostPort port : group.model.spec().placement().hostPorts()) {
            byPort.computeIfAbsent(port.port(), any -> new ArrayList<>()).add(group);
        }

        for (String value : group.model.meta().labels().values()) {
            byLabel.computeIfAbsent(value, any -> new ArrayList<>()).add(group);
        }
    }

    private void findRivals(Group group) {
        SchedulingConstraints rules = group.model.spec().placement();
        for (PodAffinityTerm term : rules.antiAffinity()) {
            for (Group other : selectedBy(term.pods())) {
                group.rivals.add(other);
                other.rivals.add(group);
                if (!term.topologyKey().equals(Node.HOSTNAME) && group.arrivesBeside(other)) {
                    group.unbounded = true;
                    other.unbounded = true;
                }
            }
        }
        for (HostPort port : rules.hostPorts()) {
            for (Group other : byPort.getOrDefault(port.port(), List.of())) {
                if (port.clashesWithAny(other.model.spec().placement().hostPorts())) {
                    group.rivals.add(other);
                }
            }
        }
        for (PodAffinityTerm term : rules.affinity()) {
            group.unbounded |= !selectedBy(term.pods()).isEmpty();
        }
        for (TopologySpreadConstraint spread : rules.spread()) {
            Selector peers = spread.podsFor(group.model.meta().labels());
            for (Group other : selectedBy(peers)) {
                group.unbounded |= !other.equals(group);
                group.countsItself |=
                        other.equals(group) && !peers.requirements().isEmpty();
            }
        }
    }

    private List<Group> selectedBy(Selector selector) {
        Requirement needed = selector.neededLabel();
        List<Group> found = new ArrayList<>();
        if (needed == null) {
            found.addAll(groups.values());
        } else {
            for (String value : needed.values()) {
                found.addAll(byLabel.getOrDefault(value, List.of()));
            }
        }
        found.removeIf(group -> !selector.matches(group.model.meta().labels()));
        return found;
    }
}
