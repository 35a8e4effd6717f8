package dev.careen.route;

import dev.careen.host.Ips;
import dev.careen.util.Settings;
import inet.ipaddr.IPAddress;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The controller of this host's routes to the nodes' pods.
 *
 * @param clusterCidrs the only ranges in which a route is ever touched
 * @param protocol the number that marks a route as Careen's
 * @param command how to run iproute2's {@code ip}
 * @param interval how often the table is checked for changes made by others
 * @param nodeCondition whether to maintain the nodes' NetworkUnavailable condition
 */
@ConfigurationProperties(prefix = "careen.routes", ignoreUnknownFields = false)
record RouteSettings(
        @DefaultValue("false") boolean enabled,
        @DefaultValue List<String> clusterCidrs,
        @DefaultValue("202") int protocol,
        @DefaultValue("ip") List<String> command,
        @DefaultValue("10s") Duration interval,
        @DefaultValue("false") boolean nodeCondition) {

    RouteSettings {
        Settings.require(
                !enabled || !clusterCidrs.isEmpty(),
                "careen.routes.cluster-cidrs",
                "must list the pods' ranges, such as 10.244.0.0/16");
        for (String cidr : clusterCidrs) {
            Settings.require(
                    Ips.block(cidr.strip())
                            .filter(block -> !block.isFullRange())
                            .isPresent(),
                    "careen.routes.cluster-cidrs",
                    "has \"" + cidr + "\", which is not a range such as 10.244.0.0/16");
        }
        Settings.require(
                protocol >= 200 && protocol <= 255,
                "careen.routes.protocol",
                "must be from 200 to 255: the kernel and routing daemons use lower numbers");
        Settings.require(!command.isEmpty(), "careen.routes.command", "must name a program");
        Settings.positive("careen.routes.interval", interval);
    }

    List<IPAddress> ranges() {
        return clusterCidrs.stream()
                .flatMap(cidr -> Ips.block(cidr.strip()).stream())
                .toList();
    }
}
