package dev.careen.admission.web;

import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.selector.Requirement;
import dev.careen.kube.model.webhook.Webhook;
import dev.careen.kube.model.webhook.WebhookRule;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A webhook's configuration, as the routes show it. */
@Schema(name = "Webhook")
record WebhookInfo(
        String id,
        String configuration,
        String name,
        String failurePolicy,
        List<WebhookRule> rules,
        List<Requirement> namespaceSelector,
        List<Requirement> objectSelector,
        List<String> matchConditions,
        @Nullable Ref service,
        @Nullable String url,
        int timeoutSeconds,
        @Nullable Instant caExpiry) {

    static WebhookInfo of(Webhook webhook) {
        return new WebhookInfo(
                webhook.id(),
                webhook.configuration(),
                webhook.name(),
                webhook.failsClosed() ? "Fail" : "Ignore",
                webhook.rules(),
                webhook.namespaceSelector().requirements(),
                webhook.objectSelector().requirements(),
                webhook.matchConditions(),
                webhook.service(),
                webhook.url(),
                webhook.timeoutSeconds(),
                webhook.caExpiry());
    }
}
