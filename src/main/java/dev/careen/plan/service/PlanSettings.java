package dev.careen.plan.service;

import dev.careen.kube.meta.selector.Selector;
import dev.careen.util.Settings;
import dev.careen.util.StartupFailure;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What the plan may assume.
 *
 * @param autoscaledNodes a label selector for the nodes of pools that an autoscaler grows; none if empty
 * @param gaugeInterval how often each replica counts the nodes that could not be drained
 * @param probes whether replacements and evictions are sent to the API server as dry runs
 * @param probeTimeout the longest that a request waits for those
 */
@ConfigurationProperties(prefix = "careen.plan", ignoreUnknownFields = false)
record PlanSettings(
        @DefaultValue("") String autoscaledNodes,
        @DefaultValue("5m") Duration gaugeInterval,
        @DefaultValue("true") boolean probes,
        @DefaultValue("5s") Duration probeTimeout) {
    PlanSettings {
        Settings.positive("careen.plan.probe-timeout", probeTimeout);
        Settings.positive("careen.plan.gauge-interval", gaugeInterval);
    }

    Selector autoscaled() {
        try {
            return autoscaledNodes.isBlank() ? Selector.NOTHING : Selector.parse(autoscaledNodes);
        } catch (IllegalArgumentException malformed) {
            throw new StartupFailure("careen.plan.autoscaled-nodes: " + malformed.getMessage());
        }
    }
}
