package dev.careen.reconcile;

import dev.careen.util.Settings;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The timing of the pollers.
 *
 * @param interval from the end of one fetch to the start of the next
 * @param failureThreshold this many failures in a row withhold the value
 * @param bootstrapRetries how often a read tries while the poller has never been ready
 * @param bootstrapGracePeriod how long after the first read other reads still retry
 * @param timeout a fetch that takes longer has failed
 */
@ConfigurationProperties(prefix = "careen.poller", ignoreUnknownFields = false)
public record PollerSettings(
        @DefaultValue("1s") Duration interval,
        @DefaultValue("5") int failureThreshold,
        @DefaultValue("5") int bootstrapRetries,
        @DefaultValue("5s") Duration bootstrapGracePeriod,
        @DefaultValue("3s") Duration timeout) {

    public PollerSettings {
        Settings.positive("careen.poller.interval", interval);
        Settings.positive("careen.poller.failure-threshold", failureThreshold);
        Settings.positive("careen.poller.bootstrap-retries", bootstrapRetries);
        Settings.notNegative("careen.poller.bootstrap-grace-period", bootstrapGracePeriod);
        Settings.positive("careen.poller.timeout", timeout);
    }
}
