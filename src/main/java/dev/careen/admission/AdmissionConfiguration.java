package dev.careen.admission;

import dev.careen.kube.client.KubeApi;
import dev.careen.kube.model.webhook.Webhooks;
import dev.careen.reconcile.Poller;
import dev.careen.reconcile.PollerSettings;
import dev.careen.reconcile.Timing;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class AdmissionConfiguration {
    @Bean
    Poller<Webhooks> webhookPoller(KubeApi api, PollerSettings settings, MeterRegistry meters) {
        return new Poller<>(
                "admission", new WebhookSource(api.within(settings.timeout())), settings, Timing.REAL, meters);
    }

    @Bean
    HealthIndicator configPollerHealthIndicator(Poller<Webhooks> poller) {
        return () -> (poller.status().ready() ? Health.up() : Health.down()).build();
    }

    /** Backs liveness, so that an outage of the API server restarts nothing. */
    @Bean
    HealthIndicator pollerHeartbeatHealthIndicator(Poller<Webhooks> poller) {
        return () -> (poller.isAlive() ? Health.up() : Health.down()).build();
    }
}
