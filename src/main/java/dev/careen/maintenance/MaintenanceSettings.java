package dev.careen.maintenance;

import dev.careen.util.Settings;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Whether this instance carries maintenances out, and how long it keeps them.
 *
 * @param expireAfter from completion to deletion; zero for never
 */
@ConfigurationProperties(prefix = "careen.maintenance", ignoreUnknownFields = false)
record MaintenanceSettings(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("30d") Duration expireAfter) {
    MaintenanceSettings {
        Settings.notNegative("careen.maintenance.expire-after", expireAfter);
    }
}
