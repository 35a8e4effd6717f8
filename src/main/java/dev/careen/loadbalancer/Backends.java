package dev.careen.loadbalancer;

import dev.careen.host.Ips;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.model.node.Node;
import inet.ipaddr.IPAddress;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/** Which nodes take traffic. Cordoned and unready ones do, for as long as they pass their health checks. */
final class Backends {
    private Backends() {}

    /** The nodes in service that have an address of the same family. */
    static List<Frontend.Backend> like(IPAddress frontend, Collection<Node> nodes) {
        return nodes.stream()
                .filter(node -> !isExcluded(node))
                .flatMap(node -> Ips.firstLike(frontend, node.internalAddresses())
                        .map(address -> new Frontend.Backend(node.name(), address))
                        .stream())
                .toList();
    }

    static boolean isExcluded(Node node) {
        return node.isExcludedFromBalancers()
                || node.meta().isTerminating()
                || node.hasTaint("ToBeDeletedByClusterAutoscaler");
    }

    static String markOf(Node node) {
        return node.meta().annotation(Marks.BALANCER);
    }

    /** The {@link Marks#BALANCER} of a node that gets no new connections; empty for none. */
    static String markAfterLeaving(Node node, boolean anyFrontend, Predicate<String> busy) {
        if (!anyFrontend) {
            return "";
        }
        if (!markOf(node).equals(Marks.DRAINED) && busy.test(node.name())) {
            return Marks.SERVING;
        }
        return isExcluded(node) ? Marks.DRAINED : "";
    }
}
