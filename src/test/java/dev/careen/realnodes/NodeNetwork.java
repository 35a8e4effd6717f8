package dev.careen.realnodes;

import dev.careen.sandbox.Result;
import java.util.List;
import java.util.Map;

/** A bridge in this JVM's network namespace, which joins the nodes to the control plane and routes between their pods. */
final class NodeNetwork {
    static final String GATEWAY = "10.71.0.1";
    static final String SERVICES = "10.73.0.0/16";

    private static final String FORWARD = "echo 1 >/proc/sys/net/ipv4/ip_forward";

    private NodeNetwork() {}

    static String addressOf(int node) {
        return "10.71.0." + (100 + node);
    }

    static String podsOf(int node) {
        return "10.72." + node + ".0/24";
    }

    static void create() {
        run("""
                ip link set lo up
                ip link add nodes up type bridge
                ip address add %s/24 dev nodes
                """.formatted(GATEWAY) + FORWARD);
    }

    static void connect(Machine machine, int node) {
        run("""
                ip link add node%d up master nodes type veth peer name uplink netns %d
                ip route add %s via %s
                """.formatted(node, machine.pid(), podsOf(node), addressOf(node)));
        machine.run("""
                ip link set lo up
                ip link set uplink up
                ip address add %s/24 dev uplink
                ip route add default via %s
                """.formatted(addressOf(node), GATEWAY) + FORWARD);
    }

    private static void run(String script) {
        Result.of(List.of("sh", "-ec", script), Map.of(), "").ok();
    }
}
