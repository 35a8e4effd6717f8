package dev.careen.kube.model.storage;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** How many volumes each CSI driver can attach to the node of this name. A driver without a limit is left out. */
public record CsiNode(ObjectMeta meta, Map<String, Integer> limits) implements KubeObject {
    public static final Kind<CsiNode> KIND =
            Kind.of(new Resource("storage.k8s.io", "v1", "csinodes", "CSINode"), CsiNode::from);

    static CsiNode from(JsonNode json) {
        Map<String, Integer> limits = new HashMap<>();
        for (JsonNode driver : json.at("/spec/drivers")) {
            if (driver.path("allocatable").has("count")) {
                limits.put(Json.text(driver, "name"), Json.integer(driver.path("allocatable"), "count", 0));
            }
        }
        return new CsiNode(ObjectMeta.from(json), Map.copyOf(limits));
    }
}
