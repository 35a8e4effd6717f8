package dev.careen.cluster.model;

import dev.careen.cluster.Json;
import tools.jackson.databind.JsonNode;

/** A node's taint. */
public record Taint(String key, String value, String effect) {
    /** What a cordon means to the scheduler, whether or not the node carries the taint yet. */
    public static final Taint CORDON = new Taint("node.kubernetes.io/unschedulable", "", "NoSchedule");

    static Taint from(JsonNode json) {
        return new Taint(Json.text(json, "key"), Json.text(json, "value"), Json.text(json, "effect"));
    }

    public boolean forbidsScheduling() {
        return !effect.equals("PreferNoSchedule");
    }
}
