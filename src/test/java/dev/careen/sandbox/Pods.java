package dev.careen.sandbox;

import tools.jackson.databind.JsonNode;

/** Reads the usual things off a pod. */
public final class Pods {
    private Pods() {}

    public static String path(JsonNode pod) {
        return "/api/v1/namespaces/" + pod.at("/metadata/namespace").asString() + "/pods/" + Json.name(pod);
    }

    public static String uid(JsonNode pod) {
        return pod.at("/metadata/uid").asString();
    }

    /** The pod's node, or "" while it has none. */
    public static String node(JsonNode pod) {
        return pod.at("/spec/nodeName").asString("");
    }

    public static String phase(JsonNode pod) {
        return pod.at("/status/phase").asString("Pending");
    }

    public static boolean isFinished(JsonNode pod) {
        return phase(pod).equals("Succeeded") || phase(pod).equals("Failed");
    }

    public static boolean isTerminating(JsonNode pod) {
        return pod.path("metadata").has("deletionTimestamp");
    }

    /** Ready, and not being deleted. */
    public static boolean isReady(JsonNode pod) {
        return !isTerminating(pod)
                && pod.at("/status/conditions")
                        .valueStream()
                        .anyMatch(condition -> condition.path("type").asString().equals("Ready")
                                && condition.path("status").asString().equals("True"));
    }
}
