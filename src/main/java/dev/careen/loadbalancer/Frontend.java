package dev.careen.loadbalancer;

import dev.careen.kube.meta.Names;
import dev.careen.util.Text;
import inet.ipaddr.IPAddress;
import java.util.List;

/**
 * One port of one address, and the nodes behind it. It holds numbers, parsed addresses and Kubernetes names, and no
 * free text, so that nothing a Service's author writes can become a directive.
 *
 * @param healthPort as {@link BalancedService#healthPort}
 * @param sources who may connect; empty for everyone
 */
record Frontend(
        String namespace,
        String service,
        IPAddress address,
        int port,
        int nodePort,
        int healthPort,
        boolean sticky,
        List<IPAddress> sources,
        List<Backend> backends) {

    record Backend(String node, IPAddress address) {
        Backend {
            if (!Names.isSubdomain(node)) {
                throw new IllegalArgumentException("not a node's name: " + Text.oneLine(node));
            }
        }
    }

    Frontend {
        if (!Names.isLabel(namespace) || !Names.isLabel(service)) {
            throw new IllegalArgumentException("not a Service's name: " + Text.oneLine(namespace + "/" + service));
        }
    }

    /** Such as {@code 192.0.2.10:80} or {@code [2001:db8::1]:80}. */
    String endpoint() {
        return endpoint(address, port);
    }

    static String endpoint(IPAddress address, int port) {
        String host = address.toCanonicalString();
        return (address.isIPv4() ? host : "[" + host + "]") + ":" + port;
    }
}
