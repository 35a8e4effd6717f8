package dev.careen.sandbox;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The strategic merge patches with which a kubelet would report on a pod. */
final class PodStatus {
    private static final AtomicInteger ADDRESSES = new AtomicInteger();

    /** A test and the kubelet may both report on a new pod, and the API server refuses a second address. */
    private static final Map<String, String> ADDRESS_BY_UID = new ConcurrentHashMap<>();

    private PodStatus() {}

    static JsonNode running(JsonNode pod, boolean ready) {
        return patch(pod, "Running", ready, Map.of("running", Map.of("startedAt", now())));
    }

    static JsonNode finished(JsonNode pod, String phase, int exitCode) {
        String reason = exitCode == 0 ? "Completed" : "Error";
        Map<String, ?> ending = Map.of("exitCode", exitCode, "reason", reason, "finishedAt", now());
        return patch(pod, phase, false, Map.of("terminated", ending));
    }

    private static JsonNode patch(JsonNode pod, String phase, boolean ready, Map<String, ?> containerState) {
        ObjectNode patch = Json.object(Map.of("metadata", Map.of("uid", Pods.uid(pod))));
        ObjectNode status = patch.putObject("status").put("phase", phase);
        if (!pod.path("status").has("podIP")) {
            String address = ADDRESS_BY_UID.computeIfAbsent(Pods.uid(pod), any -> nextAddress());
            status.put("startTime", now()).put("podIP", address);
            status.putArray("podIPs").addObject().put("ip", address);
        }
        ArrayNode conditions = status.putArray("conditions");
        for (String type : List.of("ContainersReady", "Ready")) {
            conditions
                    .addObject()
                    .put("type", type)
                    .put("status", ready ? "True" : "False")
                    .put("lastTransitionTime", now());
        }
        ArrayNode containers = status.putArray("containerStatuses");
        for (JsonNode container : pod.at("/spec/containers")) {
            containers
                    .addObject()
                    .put("name", container.path("name").asString())
                    .put("image", container.path("image").asString())
                    .put("ready", ready)
                    .set("state", Json.of(containerState));
        }
        return patch;
    }

    /** From the range that RFC 2544 reserves for tests: an endpoint may not be on loopback. Nothing dials it. */
    private static String nextAddress() {
        int serial = ADDRESSES.incrementAndGet();
        return "198.%d.%d.%d".formatted(18 + ((serial >> 16) & 1), (serial >> 8) & 255, serial & 255);
    }

    private static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
