package dev.careen.kube.client;

import dev.careen.kube.meta.Names;
import dev.careen.util.Settings;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How to reach the cluster.
 *
 * @param kubeconfig paths as in {@code KUBECONFIG}, which it overrides
 * @param namespace where the Lease and the policy live
 * @param requestTimeout the deadline of each call to the API server
 * @param concurrency the most calls that one batch of work makes at once
 * @param staleAfter how long a watch may be down before the view is stale
 */
@ConfigurationProperties("careen")
public record ClusterSettings(
        @DefaultValue("") String kubeconfig,
        @DefaultValue("") String namespace,
        @DefaultValue("15s") Duration requestTimeout,
        @DefaultValue("48") int concurrency,
        @DefaultValue("5s") Duration staleAfter) {

    public ClusterSettings {
        Settings.positive("careen.request-timeout", requestTimeout);
        Settings.positive("careen.concurrency", concurrency);
        Settings.positive("careen.stale-after", staleAfter);
        Settings.require(
                namespace.isEmpty() || Names.isLabel(namespace), "careen.namespace", "is not a namespace's name");
    }
}
