package dev.careen.podgc;

import dev.careen.util.Settings;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How dead pods are collected.
 *
 * @param enabled whether the leader collects at each {@code interval}, by {@code keep} and {@code olderThan}
 * @param customOwners whether the leader takes the finished pods of custom resources too
 * @param quarantine how long a node must have been missing before its pods go
 * @param rate the most pods deleted in a second, by the schedule and all requests together
 */
@ConfigurationProperties(prefix = "careen.pod-gc", ignoreUnknownFields = false)
record PodGcSettings(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("" + CollectionPolicy.KEEP) int keep,
        @DefaultValue(CollectionPolicy.OLDER_THAN) Duration olderThan,
        @DefaultValue("false") boolean customOwners,
        @DefaultValue("20s") Duration interval,
        @DefaultValue("40s") Duration quarantine,
        @DefaultValue("200") int rate) {
    PodGcSettings {
        Settings.require(keep >= 0, "careen.pod-gc.keep", "must not be negative");
        Settings.notNegative("careen.pod-gc.older-than", olderThan);
        Settings.positive("careen.pod-gc.interval", interval);
        Settings.notNegative("careen.pod-gc.quarantine", quarantine);
        Settings.positive("careen.pod-gc.rate", rate);
    }
}
