package dev.careen.kube.model.node;

import dev.careen.util.Json;
import tools.jackson.databind.JsonNode;

/** A pod's toleration. An empty key or effect tolerates all of them. */
public record Toleration(String key, boolean anyValue, String value, String effect) {
    public static Toleration from(JsonNode json) {
        return new Toleration(
                Json.text(json, "key"),
                Json.text(json, "operator").equals("Exists"),
                Json.text(json, "value"),
                Json.text(json, "effect"));
    }

    public boolean tolerates(Taint taint) {
        return (effect.isEmpty() || effect.equals(taint.effect()))
                && (key.isEmpty() || key.equals(taint.key()))
                && (anyValue || value.equals(taint.value()));
    }
}
