package dev.careen.route;

import dev.careen.kube.meta.Resource;
import dev.careen.web.auth.Caller;
import dev.careen.web.request.ControllerStatus;
import dev.careen.web.request.Page;
import dev.careen.web.request.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Controllers")
class RouteRestController {
    private final RouteSettings settings;
    private final RouteReconciler reconciler;

    RouteRestController(RouteSettings settings, RouteReconciler reconciler) {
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
