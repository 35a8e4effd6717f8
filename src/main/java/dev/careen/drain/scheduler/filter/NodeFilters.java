package dev.careen.drain.scheduler.filter;

import dev.careen.drain.scheduler.resources.NodeResourcesCache;
import dev.careen.drain.scheduler.resources.ResourceRequests;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.node.Taint;
import dev.careen.kube.model.pod.HostPort;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.SchedulingConstraints;
import dev.careen.kube.snapshot.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The filters that look at one node alone. */
public final class NodeFilters {
    private static final Taint NOT_READY = new Taint("node.kubernetes.io/not-ready", "", "NoSchedule");

    private NodeFilters() {}

    /** Why the node takes no new pods, whatever they ask for; null if it does. */
    public static @Nullable String closure(Pod pod, Node node) {
        if (!node.heldBy().isEmpty()) {
            return "are held by a maintenance";
        }
        return node.cordoned() && !pod.spec().placement().tolerates(Taint.CORDON) ? "are cordoned" : null;
    }

    /** What no preemption can change. The cordon is checked separately. */
    public static Filter suitability(SchedulingConstraints rules) {
        return node -> {
            if (!rules.wants(node)) {
                return "do not match its node selector or affinity";
            }
            Taint taint = untolerated(rules, node);
            if (taint != null) {
                return "have the taint " + taint.key();
            }
            return node.isReady() || rules.tolerates(NOT_READY) ? null : "are not Ready";
        };
    }

    static @Nullable Taint untolerated(SchedulingConstraints rules, Node node) {
        for (Taint taint : node.taints()) {
            if (taint.forbidsScheduling() && !taint.key().equals(Taint.CORDON.key()) && !rules.tolerates(taint)) {
                return taint;
            }
        }
        return null;
    }

    public static Filter resources(Pod pod, Table<Pod> pods, NodeResourcesCache nodeResources) {
        ResourceRequests demand = ResourceRequests.of(pod);
        return node -> {
            String lacking = nodeResources.on(node, pods).lacking(demand);
            // The usual refusal is a constant, since a full cluster gives it millions of times.
            return lacking == null ? null : lacking.equals("cpu") ? "lack cpu" : "lack " + lacking;
        };
    }

    public static Filter hostPorts(Pod pod, Table<Pod> pods) {
        List<HostPort> wanted = pod.spec().placement().hostPorts();
        if (wanted.isEmpty()) {
            return Filter.PASS;
        }
        return node -> {
            for (Pod other : pods.by(Pod.WITH_PORTS_OR_CLAIMS, node.name())) {
                for (HostPort taken : other.spec().placement().hostPorts()) {
                    if (taken.clashesWithAny(wanted)) {
                        return "have host port " + taken.port() + " in use";
                    }
                }
            }
            return null;
        };
    }
}
