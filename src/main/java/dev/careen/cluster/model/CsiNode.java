package dev.careen.cluster.model;

import dev.careen.cluster.Json;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.view.Kind;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** How many volumes each CSI driver can attach to the node of this name. A driver without a limit is left out. */
public record CsiNode(Meta meta, Map<String, Integer> limits) implements Stored {
    public static final Kind<CsiNode> KIND =
            Kind.of(new Resource("storage.k8s.io", "v1", "csinodes", "CSINode"), CsiNode::from);

    static CsiNode from(JsonNode json) {
        Map<String, Integer> limits = new HashMap<>();
        for (JsonNode driver : json.at("/spec/drivers")) {
            if (driver.path("allocatable").has("count")) {
                limits.put(Json.text(driver, "name"), Json.integer(driver.path("allocatable"), "count", 0));
            }
        }
        return new CsiNode(Meta.from(json), Map.copyOf(limits));
    }
}
