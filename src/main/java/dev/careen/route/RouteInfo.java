package dev.careen.route;

import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** How one pod CIDR of one node is routed. */
@Schema(name = "Route")
record RouteInfo(
        String node,
        String cidr,
        @Nullable String gateway,
        State state,
        @Schema(description = "Why it failed") @Nullable String message) {
    enum State {
        ROUTED,
        /** The node is this host. */
        LOCAL,
        /** Not inside the cluster CIDRs, and so not Careen's to route. */
        OUTSIDE,
        FAILED
    }

    RouteInfo failed(String why) {
        return new RouteInfo(node, cidr, gateway, State.FAILED, why);
    }
}
