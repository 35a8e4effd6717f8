package dev.careen.reconcile;

import dev.careen.util.Settings;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The timing of leader election.
 *
 * @param duration how long the others wait for a leader that has stopped renewing
 */
@ConfigurationProperties(prefix = "careen.lease", ignoreUnknownFields = false)
record LeaseSettings(@DefaultValue("15s") Duration duration) {
    LeaseSettings {
        Settings.require(duration.toSeconds() >= 2, "careen.lease.duration", "must be at least 2s");
    }

    /** How long a leader acts on one renewal. The rest of the duration is for calls that are under way. */
    Duration term() {
        return duration.multipliedBy(2).dividedBy(3);
    }

    Duration retryPeriod() {
        return duration.dividedBy(15);
    }
}
