package dev.careen.route;

import dev.careen.cluster.ControllerStatus;
import dev.careen.cluster.api.Resource;
import dev.careen.web.Caller;
import dev.careen.web.Page;
import dev.careen.web.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Controllers")
class RouteController {
    private final RouteSettings settings;
    private final RouteReconciler reconciler;

    RouteController(RouteSettings settings, RouteReconciler reconciler) {
        this.settings = settings;
        this.reconciler = reconciler;
    }

    @GetMapping("/api/v1/routes")
    @Operation(
            summary = "List this host's routes to the nodes' pods",
            description = "Empty unless `careen.routes.enabled`.")
    ControllerStatus<RouteInfo> listRoutes(Caller caller, Paging paging) {
        caller.require("list", Resource.NODES);
        if (!settings.enabled()) {
            return ControllerStatus.off();
        }
        Page<RouteInfo> page =
                paging.page(reconciler.routes().stream(), route -> route.node() + " " + route.cidr(), route -> route);
        return new ControllerStatus<>(true, true, reconciler.error(), page.items(), page.next());
    }
}
