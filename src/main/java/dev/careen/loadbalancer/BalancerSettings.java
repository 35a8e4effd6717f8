package dev.careen.loadbalancer;

import dev.careen.util.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The controller of Services of Careen's load balancer class.
 *
 * @param pool the addresses to give out: single ones, CIDR blocks, or ranges such as {@code 192.0.2.10-192.0.2.19}
 */
@ConfigurationProperties(prefix = "careen.load-balancer", ignoreUnknownFields = false)
record BalancerSettings(
        @DefaultValue("false") boolean enabled,
        @DefaultValue List<String> pool,
        @DefaultValue Haproxy haproxy) {
    /**
     * The HAProxy that runs on this host.
     *
     * @param command how to run the program, to validate a configuration
     * @param baseConfig the operator's own file, which HAProxy loads first
     * @param config the file that Careen writes
     * @param idleTimeout how long a connection may be silent
     */
    record Haproxy(
            @DefaultValue("haproxy") List<String> command,
            @DefaultValue("/etc/haproxy/haproxy.cfg") String baseConfig,
            @DefaultValue("/var/lib/careen/haproxy.cfg") String config,
            @DefaultValue("/run/haproxy-master.sock") String masterSocket,
            @DefaultValue("2s") Duration checkInterval,
            @DefaultValue("1h") Duration idleTimeout) {
        private static final String PREFIX = "careen.load-balancer.haproxy.";

        Haproxy {
            Settings.require(!command.isEmpty(), PREFIX + "command", "must name a program");
            Settings.require(
                    config.matches("/[\\w./@+-]*\\w"),
                    PREFIX + "config",
                    "must be an absolute path without spaces or quotes");
            Settings.require(
                    !Path.of(config).normalize().equals(Path.of(baseConfig).normalize()),
                    PREFIX + "config",
                    "must not be the base-config, since Careen overwrites it");
            Settings.positive(PREFIX + "check-interval", checkInterval);
            Settings.positive(PREFIX + "idle-timeout", idleTimeout);
            Settings.require(idleTimeout.toDays() < 24, PREFIX + "idle-timeout", "must be under 24 days");
        }
    }

    BalancerSettings {
        Settings.require(
                !enabled || !pool.isEmpty(),
                "careen.load-balancer.pool",
                "must list the addresses to give to Services");
        for (String entry : pool) {
            Settings.require(
                    Pool.range(entry).isPresent(),
                    "careen.load-balancer.pool",
                    "has \"" + entry + "\", which is not like 192.0.2.10, 192.0.2.16/28 or 192.0.2.10-192.0.2.19");
        }
    }
}
