package dev.careen.drain.scheduler;

import dev.careen.drain.scheduler.resources.NodeResources;
import dev.careen.drain.scheduler.resources.ResourceRequests;
import java.util.List;

/**
 * What some arrivals ask for. A pod's weight is its largest share of any one resource that they ask for in all.
 * Pods that use up some share of a resource therefore weigh at least that share, whichever resource it is.
 */
record Load(
        int pods, ResourceRequests largest, int mostVolumes, double cpu, double memory, double slots, double weight) {

    /**
     * Slots and attached volumes are weighed against what nodes usually offer: 110 each, of which about a quarter is used.
     * Against the batch's own number, every small pod would weigh as much as an average one.
     */
    private static final int USUAL_SLOTS = 110;

    private static final int SLOTS_PER_POD = 4;

    /** Keeps rounding from proving what only just fails. */
    private static final double MARGIN = 1.000_001;

    static Load of(List<Arrivals.Group> groups) {
        int pods = 0;
        double cpu = 1;
        double memory = 1;
        int mostVolumes = 1;
        ResourceRequests largest = ResourceRequests.NONE;
        for (Arrivals.Group each : groups) {
            pods += each.size();
            cpu += (double) each.requests.cpu() * each.size();
            memory += (double) each.requests.memory() * each.size();
            largest = largest.max(each.requests);
            mostVolumes = Math.max(mostVolumes, each.volumes);
        }
        double slots = Math.max(SLOTS_PER_POD * pods, USUAL_SLOTS);
        double weight = 0;
        for (Arrivals.Group each : groups) {
            double share = Math.max(each.requests.cpu() / cpu, each.requests.memory() / memory);
            weight += each.size() * Math.max(share, Math.max(1, each.volumes) / slots);
        }
        return new Load(pods, largest, mostVolumes, cpu, memory, slots, weight * MARGIN);
    }

    /** The least weight of arrivals that would leave a node which takes the wanted volumes now with too few to spare. */
    double weightToAttach(int spare, int wanted) {
        return Math.max(1.0, (double) spare - wanted + 1) / slots;
    }

    /** The least weight of arrivals that would leave the node without room for this. Other resources are not weighed. */
    double weightToFill(NodeResources room, ResourceRequests wanted) {
        ResourceRequests all = room.allocatable();
        ResourceRequests used = room.used();
        return wanted.others().isEmpty()
                ? Math.min(
                        Math.min(
                                toUseUp(all.cpu() - used.cpu(), wanted.cpu(), cpu),
                                toUseUp(all.memory() - used.memory(), wanted.memory(), memory)),
                        toUseUp(all.slots() - used.slots(), wanted.slots(), slots))
                : 0;
    }

    private static double toUseUp(long free, long wanted, double unit) {
        return wanted <= 0 ? Double.POSITIVE_INFINITY : (free - wanted + 1) / unit;
    }
}
