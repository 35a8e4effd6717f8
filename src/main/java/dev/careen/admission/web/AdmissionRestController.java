package dev.careen.admission.web;

import dev.careen.admission.WebhookSource;
import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.service.EndpointSlice;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.webhook.Webhook;
import dev.careen.kube.model.webhook.Webhooks;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.reconcile.Poller;
import dev.careen.reconcile.PollerStatus;
import dev.careen.util.Digests;
import dev.careen.util.Json;
import dev.careen.web.auth.Caller;
import dev.careen.web.request.Page;
import dev.careen.web.request.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/admission")
@Tag(name = "Admission")
class AdmissionRestController {
    @Schema(name = "AdmissionConfiguration")
    record Merged(List<WebhookInfo> mutating, List<WebhookInfo> validating) {}

    record WebhookBackends(
            String configuration,
            String name,

            @Schema(allowableValues = {"mutating", "validating"})
            String type,

            String failurePolicy,
            @Nullable Ref service,
            @Nullable String url,

            @Schema(description = "Null where they cannot be traced, as behind a URL") @Nullable
            List<EndpointSlice.Endpoint> backends,

            @Schema(description = "Why no call can reach a backend, where the Service or its port is at fault")
            @Nullable
            String unreachable,

            @Schema(description = "When the last certificate of its CA bundle expires") @Nullable
            Instant caExpiry) {}

    private final Poller<Webhooks> poller;
    private final ClusterView view;

    AdmissionRestController(Poller<Webhooks> poller, ClusterView view) {
        this.poller = poller;
        this.view = view;
        view.require(Service.KIND, EndpointSlice.KIND, Pod.KIND);
    }

    @GetMapping("/configuration")
    @Operation(
            summary = "Show the webhooks in call order",
            description = "Honours If-None-Match. 503 while the poller is not ready.")
    ResponseEntity<Merged> getAdmissionConfiguration(Caller caller) {
        requireReader(caller);
        Webhooks webhooks = poller.read();
        var merged = new Merged(
                webhooks.mutating().stream().map(WebhookInfo::of).toList(),
                webhooks.validating().stream().map(WebhookInfo::of).toList());
        return ResponseEntity.ok().eTag(Digests.sha256(Json.write(merged))).body(merged);
    }

    @GetMapping("/poller")
    @Operation(summary = "Show the state of the poller")
    PollerStatus getPoller(Caller caller) {
        requireReader(caller);
        return poller.status();
    }

    @GetMapping("/webhooks")
    @Operation(summary = "List the webhooks with their ready backends")
    Page<WebhookBackends> listWebhooks(Caller caller, Paging paging) {
        requireReader(caller);
        caller.require("list", EndpointSlice.KIND.resource());
        Stream<Webhook> webhooks = poller.read().all();
        Snapshot cluster = view.current();
        return paging.page(webhooks, webhook -> typeOf(webhook) + " " + webhook.id(), webhook -> {
            CalledBackends called = CalledBackends.of(webhook, cluster);
            return new WebhookBackends(
                    webhook.configuration(),
                    webhook.name(),
                    typeOf(webhook),
                    webhook.failsClosed() ? "Fail" : "Ignore",
                    webhook.service(),
                    webhook.url(),
                    called.ready(),
                    called.unreachable(),
                    webhook.caExpiry());
        });
    }

    private static String typeOf(Webhook webhook) {
        return webhook.mutating() ? "mutating" : "validating";
    }

    private static void requireReader(Caller caller) {
        caller.require("list", WebhookSource.MUTATING);
        caller.require("list", WebhookSource.VALIDATING);
    }
}
