package dev.careen.kube.model.node;

import dev.careen.kube.meta.Address;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import tools.jackson.databind.JsonNode;

/**
 * A Lease. The view holds none, because every kubelet renews its own every ten seconds.
 *
 * @param renewTime by its holder's clock, so it is only ever compared with an earlier value of itself
 */
public record Lease(String renewTime) {
    public static final Resource RESOURCE = new Resource("coordination.k8s.io", "v1", "leases", "Lease");
    public static final String OF_NODES = "kube-node-lease";

    public static Lease from(JsonNode json) {
        return new Lease(Json.text(json.path("spec"), "renewTime"));
    }

    public static Address ofNode(String node) {
        return RESOURCE.in(OF_NODES).named(node);
    }
}
