package dev.careen.drain.scheduler;

import dev.careen.drain.scheduler.filter.VolumeFilters;
import dev.careen.drain.scheduler.resources.NodeResources;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Shows that a pod finds a place in any order of arrival. Each rival may close one of the nodes that would take it, and
 * the other arrivals must be too few, or too small, to fill the rest.
 */
final class RoomProof {
    /** What it takes to fill some nodes, leaving out the hardest to fill, since the rivals would close those. */
    private static final class Effort {
        private final PriorityQueue<Double> hardest = new PriorityQueue<>();
        private double needed;

        void add(double effort, int rivals) {
            if (rivals == 0) {
                needed += effort;
            } else {
                hardest.add(effort);
                needed += hardest.size() > rivals ? hardest.remove() : 0;
            }
        }
    }

    private final Arrivals.Group wanted;
    private final Load load;
    private final int rivals;
    private final Effort inPods = new Effort();
    private final Effort inWeight = new Effort();
    private final List<String> witnesses = new ArrayList<>();

    RoomProof(Arrivals.Group wanted, Load load, int rivals) {
        this.wanted = wanted;
        this.load = load;
        this.rivals = rivals;
    }

    /** Counts a node that would take the pod now. It takes at least one other arrival to fill that. */
    void add(Node node, NodeResources room, Snapshot cluster) {
        if (holds()) {
            return;
        }
        long pods = room.copiesOf(load.largest());
        double weight = load.weightToFill(room, wanted.requests);
        if (wanted.volumes > 0) {
            int spare = VolumeFilters.spareAttachments(node, cluster);
            pods = Math.min(pods, spare / load.mostVolumes());
            weight = Math.min(weight, load.weightToAttach(spare, wanted.volumes));
        }
        witnesses.add(node.name());
        inPods.add((double) Math.max(1, pods), rivals);
        inWeight.add(weight, rivals);
    }

    boolean holds() {
        return inPods.needed >= load.pods() || inWeight.needed > load.weight();
    }

    /** The nodes on whose room it rests. */
    List<String> witnesses() {
        return witnesses;
    }
}
