package dev.careen.kube.model.compute;

import dev.careen.util.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What one container asks for. A sidecar is an init container that keeps running. */
public record Container(String name, Amounts requests, Amounts limits, boolean sidecar) {
    static Container from(JsonNode json, JsonNode podStatus, boolean init) {
        String name = Json.text(json, "name");
        boolean sidecar = init && Json.text(json, "restartPolicy").equals("Always");
        Amounts limits = Amounts.from(json.path("resources").path("limits"));
        // The API server does this for pods, but leaves templates as they were written.
        Amounts requests = Amounts.from(json.path("resources").path("requests")).orElse(limits);
        Container declared = new Container(name, requests, limits, sidecar);
        for (JsonNode status : podStatus.path(init ? "initContainerStatuses" : "containerStatuses")) {
            if ((sidecar || !init)
                    && status.has("resources")
                    && Json.text(status, "name").equals(name)) {
                return declared.resized(status, podStatus);
            }
        }
        return declared;
    }

    /** The parts of a pod's status that its containers' resources depend on. */
    public static List<JsonNode> readFrom(JsonNode podStatus) {
        List<JsonNode> parts = new ArrayList<>();
        parts.add(Json.condition(podStatus, "PodResizePending"));
        for (String field : List.of("initContainerStatuses", "containerStatuses")) {
            for (JsonNode status : podStatus.path(field)) {
                Collections.addAll(
                        parts, status.path("name"), status.path("resources"), status.path("allocatedResources"));
            }
        }
        return parts;
    }

    /** During a resize a container holds the most of what it has and what it is promised. */
    private Container resized(JsonNode status, JsonNode podStatus) {
        Amounts held = Amounts.from(status.path("resources").path("requests"))
                .max(Amounts.from(status.path("allocatedResources")));
        Amounts enforced = Amounts.from(status.path("resources").path("limits"));
        return Json.text(Json.condition(podStatus, "PodResizePending"), "reason")
                        .equals("Infeasible")
                ? new Container(name, held, enforced, sidecar)
                : new Container(name, requests.max(held), limits.max(enforced), sidecar);
    }
}
