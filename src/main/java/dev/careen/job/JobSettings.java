package dev.careen.job;

import dev.careen.util.Settings;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The controller of Jobs whose {@code spec.managedBy} is Careen.
 *
 * @param backoff the wait after a first failed pod, which doubles with each further one
 */
@ConfigurationProperties(prefix = "careen.jobs", ignoreUnknownFields = false)
record JobSettings(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("10s") Duration backoff) {
    JobSettings {
        Settings.notNegative("careen.jobs.backoff", backoff);
    }
}
