package dev.careen.release;

import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Flattens schemas into one line for each field, type and enum value, so that two versions can be compared as sets. */
final class Schemas {
    private final JsonNode document;
    private final Set<String> lines = new TreeSet<>();

    private Schemas(JsonNode document) {
        this.document = document;
    }

    static Set<String> linesOf(JsonNode schema) {
        var schemas = new Schemas(schema);
        schemas.add("", schema, Set.of());
        return schemas.lines;
    }

    static Set<String> linesOfRoutes(JsonNode openApi) {
        var schemas = new Schemas(openApi);
        openApi.path("paths")
                .forEachEntry((path, methods) ->
                        methods.forEachEntry((method, operation) -> schemas.addRoute(method + " " + path, operation)));
        return schemas.lines;
    }

    private void addRoute(String route, JsonNode operation) {
        lines.add(route + " is " + operation.path("operationId").asString());
        for (JsonNode parameter : operation.path("parameters")) {
            String at = route + " ?" + parameter.path("name").asString();
            lines.add(at + " required " + parameter.path("required").asBoolean(false));
            add(at, parameter.path("schema"), Set.of());
        }
        addBodies(route + " request", operation.path("requestBody"));
        operation.path("responses").forEachEntry((status, response) -> addBodies(route + " " + status, response));
    }

    private void addBodies(String at, JsonNode part) {
        part.path("content").forEachEntry((type, body) -> add(at + " " + type + " ", body.path("schema"), Set.of()));
    }

    private void add(String at, JsonNode schema, Set<String> references) {
        String reference = schema.path("$ref").asString("");
        if (!reference.isEmpty() && !references.contains(reference)) {
            Set<String> deeper = new HashSet<>(references);
            deeper.add(reference);
            add(at, document.at(reference.substring(1)), deeper);
        }
        lines.add(at);
        Stream.of("type", "format", "default")
                .filter(schema::has)
                .forEach(word -> lines.add(at + " " + word + " " + schema.get(word)));
        schema.path("enum").forEach(value -> lines.add(at + " may be " + value));
        schema.path("properties").forEachEntry((name, inner) -> add(at + "." + name, inner, references));
        Stream.of("items", "additionalProperties")
                .filter(word -> schema.path(word).isObject())
                .forEach(word -> add(at + "[]", schema.get(word), references));
        Stream.of("anyOf", "oneOf", "allOf")
                .flatMap(word -> schema.path(word).valueStream())
                .forEach(inner -> add(at, inner, references));
    }
}
