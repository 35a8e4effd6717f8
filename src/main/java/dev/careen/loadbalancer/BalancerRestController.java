package dev.careen.loadbalancer;

import dev.careen.kube.meta.Resource;
import dev.careen.web.auth.Caller;
import dev.careen.web.request.ControllerStatus;
import dev.careen.web.request.Page;
import dev.careen.web.request.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Controllers")
class BalancerRestController {
    @Schema(name = "LoadBalancer")
    record BalancerInfo(
            String namespace,
            String name,

            @Schema(description = "Where it listens", example = "[\"192.0.2.10:443\"]")
            List<String> endpoints,

            @Schema(description = "How many nodes are in service for it, healthy or not")
            long nodes,

            List<Assignment.Warning> warnings) {

        static BalancerInfo of(Assignment assignment) {
            List<Frontend> frontends = assignment.frontends();
            return new BalancerInfo(
                    assignment.service().namespace(),
                    assignment.service().name(),
                    frontends.stream().map(Frontend::endpoint).toList(),
                    frontends.stream()
                            .flatMap(frontend -> frontend.backends().stream())
                            .map(Frontend.Backend::node)
                            .distinct()
                            .count(),
                    assignment.warnings());
        }
    }

    private final BalancerSettings settings;
    private final BalancerReconciler reconciler;

    BalancerRestController(BalancerSettings settings, BalancerReconciler reconciler) {
        this.settings = settings;
        this.reconciler = reconciler;
    }

    @GetMapping("/api/v1/load-balancers")
    @Operation(
            summary = "List the Services that this host balances",
            description = "Empty unless `careen.load-balancer.enabled` and this replica holds the Lease.")
    ControllerStatus<BalancerInfo> listLoadBalancers(Caller caller, Paging paging) {
        caller.require("list", Resource.SERVICES);
        if (!settings.enabled()) {
            return ControllerStatus.off();
        }
        if (!reconciler.isLeading()) {
            return new ControllerStatus<>(true, false, null, List.of(), null);
        }
        Page<BalancerInfo> page = paging.page(
                reconciler.served().stream(), each -> each.service().meta().key(), BalancerInfo::of);
        return new ControllerStatus<>(true, true, reconciler.error(), page.items(), page.next());
    }
}
