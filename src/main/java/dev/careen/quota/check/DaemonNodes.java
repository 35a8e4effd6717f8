package dev.careen.quota.check;

import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.node.Taint;
import dev.careen.kube.model.pod.PodSpec;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.util.Json;
import tools.jackson.databind.JsonNode;

/** The nodes on which a DaemonSet would run a pod. */
final class DaemonNodes {
    private DaemonNodes() {}

    static long count(Snapshot cluster, JsonNode template, PodSpec pod) {
        String named = Json.text(template, "nodeName");
        boolean hostNetwork = Json.flag(template, "hostNetwork");
        return cluster.known(Node.KIND).all().stream()
                .filter(node -> named.isEmpty() || named.equals(node.name()))
                .filter(pod.placement()::wants)
                .filter(node -> node.taints().stream()
                        .filter(Taint::forbidsScheduling)
                        .allMatch(taint -> pod.placement().tolerates(taint) || isWaived(taint, hostNetwork)))
                .count();
    }

    /** The tolerations that the DaemonSet controller adds to every pod. */
    private static boolean isWaived(Taint taint, boolean hostNetwork) {
        boolean noSchedule = taint.effect().equals("NoSchedule");
        return switch (taint.key()) {
            case "node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable" -> !noSchedule;
            case "node.kubernetes.io/disk-pressure",
                    "node.kubernetes.io/memory-pressure",
                    "node.kubernetes.io/pid-pressure",
                    "node.kubernetes.io/unschedulable" -> noSchedule;
            case "node.kubernetes.io/network-unavailable" -> noSchedule && hostNetwork;
            default -> false;
        };
    }
}
