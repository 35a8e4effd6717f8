package dev.careen.loadbalancer;

import static java.nio.charset.StandardCharsets.UTF_8;

import inet.ipaddr.IPAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.util.DigestUtils;

/**
 * Careen's part of HAProxy's configuration. Names carry what has to be read back from a running HAProxy, in fields
 * joined by underscores, which no Kubernetes name contains.
 *
 * @param marker the name of an empty backend, which tells whether this very text is loaded
 */
record HaproxyConfig(String text, String marker) {
    static HaproxyConfig of(List<Frontend> frontends, BalancerSettings.Haproxy settings) {
        var text = new StringBuilder("""
                # Written by Careen, which overwrites any edit.
                global
                  server-state-file %s

                defaults
                  mode tcp
                  load-server-state-from-file global
                  retries 3
                  option redispatch 1
                  timeout connect 2s
                  timeout check 2s
                  timeout client %dms
                  timeout server %<dms
                  timeout client-fin 30s
                  default-server inter %dms fall 2 rise 2
                """.formatted(
                        stateFile(settings),
                        settings.idleTimeout().toMillis(),
                        settings.checkInterval().toMillis()));
        frontends.forEach(frontend -> text.append('\n').append(section(frontend)));
        String marker = "careen-" + DigestUtils.md5DigestAsHex(text.toString().getBytes(UTF_8));
        return new HaproxyConfig(text + "\nbackend " + marker + "\n", marker);
    }

    /** Carries the health checks' results over a reload, after which every node would otherwise count as healthy. */
    static Path stateFile(BalancerSettings.Haproxy settings) {
        return Path.of(settings.config() + ".state");
    }

    static String section(Frontend frontend) {
        List<String> lines = new ArrayList<>();
        // The state file restores a server's address and ports by name, so the names change when those do.
        lines.add("listen " + prefix(frontend) + frontend.namespace() + "_" + frontend.service() + "_"
                + frontend.nodePort() + "_" + frontend.healthPort());
        lines.add("bind " + socket(frontend.address(), frontend.port()));
        lines.add("balance " + (frontend.sticky() ? "source" : "roundrobin"));
        // HAProxy would match an IPv4 client against an IPv6 range too, so that ::/0 would let everyone in.
        List<IPAddress> sources = frontend.sources().stream()
                .filter(source -> source.isIPv4() == frontend.address().isIPv4())
                .toList();
        sources.forEach(source -> lines.add("acl allowed src " + source.toCanonicalString()));
        if (!frontend.sources().isEmpty()) {
            lines.add("tcp-request connection reject" + (sources.isEmpty() ? "" : " unless allowed"));
        }
        if (frontend.healthPort() > 0) {
            lines.add("option httpchk GET /healthz");
        }
        String check = frontend.healthPort() > 0 ? " check port " + frontend.healthPort() : " check";
        for (Frontend.Backend backend : frontend.backends()) {
            lines.add("server " + backend.node() + "_" + backend.address().toCanonicalString() + " "
                    + socket(backend.address(), frontend.nodePort()) + check);
        }
        return String.join("\n  ", lines) + "\n";
    }

    private static String socket(IPAddress address, int port) {
        return (address.isIPv4() ? "ipv4@" : "ipv6@") + address.toCanonicalString() + ":" + port;
    }

    /** How the name of any proxy on this frontend's address and port begins. */
    static String prefix(Frontend frontend) {
        return "careen_" + frontend.address().toCanonicalString() + "_" + frontend.port() + "_";
    }

    /** The node behind a server, if the proxy is one of Careen's. */
    static Optional<String> nodeOf(String proxy, String server) {
        return proxy.startsWith("careen_") ? Optional.of(server.split("_", 2)[0]) : Optional.empty();
    }
}
