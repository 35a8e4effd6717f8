package dev.careen.maintenance.model;

import dev.careen.util.Settings;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How a drain treats the load balancers in front of a node.
 *
 * @param balancerDelay from excluding the node from load balancers to the first eviction
 * @param balancerTimeout the longest wait for Careen's own load balancer to finish the node's connections
 */
@ConfigurationProperties(prefix = "careen.drain", ignoreUnknownFields = false)
public record DrainSettings(
        @DefaultValue("0s") Duration balancerDelay,
        @DefaultValue("60s") Duration balancerTimeout) {
    public DrainSettings {
        Settings.notNegative("careen.drain.balancer-delay", balancerDelay);
        Settings.notNegative("careen.drain.balancer-timeout", balancerTimeout);
    }
}
