package dev.careen.maintenance.web;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.careen.kube.client.Connection;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.Resource;
import dev.careen.maintenance.model.ClusterPolicy;
import dev.careen.reconcile.Poller;
import dev.careen.web.auth.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Maintenances")
class PolicyRestController {
    @Schema(name = "Policy")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record PolicyInfo(
            @Schema(description = "The ConfigMap that it is read from. Without that there is no limit")
            Ref source,

            @Schema(description = "Also true while it is malformed or cannot be read")
            boolean paused,

            @Schema(description = "Why everything is paused")
            String message,

            @Schema(description = "Absent if there is no limit, or the policy cannot be read") @Nullable
            String maxUnavailable) {}

    private final Poller<ClusterPolicy> policies;
    private final Ref source;

    PolicyRestController(Poller<ClusterPolicy> policies, Connection connection) {
        this.policies = policies;
        this.source = new Ref("ConfigMap", connection.namespace(), ClusterPolicy.NAME);
    }

    @GetMapping("/api/v1/policy")
    @Operation(summary = "Show the policy that limits all maintenances, and where it is read from")
    PolicyInfo getPolicy(Caller caller) {
        caller.require("list", Resource.MAINTENANCES);
        ClusterPolicy policy = policies.peek().orElseGet(() -> ClusterPolicy.unread(source, policies.whyNotReady()));
        return new PolicyInfo(
                source,
                policy.pausing().isPresent(),
                policy.pause(),
                policy.maxUnavailable() == null ? null : policy.maxUnavailable().toString());
    }
}
