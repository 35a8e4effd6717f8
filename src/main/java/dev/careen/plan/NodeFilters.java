package dev.careen.plan;

import dev.careen.cluster.model.HostPort;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Placement;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.Taint;
import dev.careen.cluster.view.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The filters that look at one node alone. */
final class NodeFilters {
    private static final Taint NOT_READY = new Taint("node.kubernetes.io/not-ready", "", "NoSchedule");

    private NodeFilters() {}

    /** What no preemption can change. The cordon is the {@link Scheduler}'s to judge. */
    static Filter suitability(Placement rules) {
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

    static @Nullable Taint untolerated(Placement rules, Node node) {
        for (Taint taint : node.taints()) {
            if (taint.forbidsScheduling() && !taint.key().equals(Taint.CORDON.key()) && !rules.tolerates(taint)) {
                return taint;
            }
        }
        return null;
    }

    static Filter resources(Pod pod, Table<Pod> pods, Rooms rooms) {
        Demand demand = Demand.of(pod);
        return node -> {
            String lacking = rooms.on(node, pods).lacking(demand);
            return lacking == null ? null : "lack " + lacking;
        };
    }

    static Filter hostPorts(Pod pod, Table<Pod> pods) {
        List<HostPort> wanted = pod.spec().placement().hostPorts();
        if (wanted.isEmpty()) {
            return Filter.PASS;
        }
        return node -> pods.by(Pod.BY_NODE, node.name()).stream()
                .filter(other -> !other.isTerminal())
                .flatMap(other -> other.spec().placement().hostPorts().stream())
                .filter(taken -> wanted.stream().anyMatch(taken::clashesWith))
                .findFirst()
                .map(taken -> "have host port " + taken.port() + " in use")
                .orElse(null);
    }
}
