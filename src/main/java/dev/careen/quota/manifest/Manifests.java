package dev.careen.quota.manifest;

import dev.careen.util.InvalidInput;
import dev.careen.util.yaml.Document;
import dev.careen.util.yaml.Documents;
import dev.careen.util.yaml.FileText;
import dev.careen.util.yaml.TypingSlips;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads what people give to {@code kubectl apply}. Whatever is wrong with it is a 400 that says where. */
public final class Manifests {
    private static final int MOST_OBJECTS = 10_000;
    private static final int LARGE_BYTES = 256 * 1024;

    /** Large bodies are parsed one at a time, since parsing takes many times a body's size in heap. */
    private static final Object LARGE = new Object();

    private final String namespace;
    private final Map<String, Manifest> byId = new LinkedHashMap<>();
    private int seen;

    private Manifests(String namespace) {
        this.namespace = namespace;
    }

    /** Each object once, as its last manifest has it, less those that a workload among them would itself create. */
    public static List<Manifest> read(byte[] body, String namespace) {
        String text = FileText.decode(body);
        return TypingSlips.naming(text, () -> read(text, namespace));
    }

    private static List<Manifest> read(String text, String namespace) {
        var found = new Manifests(namespace);
        List<Document> documents = parse(text).stream()
                .filter(document -> !document.tree().isNull())
                .toList();
        InvalidInput.check(!documents.isEmpty(), "body", "holds no manifests");
        documents.forEach(document -> found.add(new Field(document, "", "", withoutNulls(document.tree())), "", ""));
        return found.byId.values().stream()
                .filter(manifest -> !found.isMadeByAnother(manifest))
                .toList();
    }

    /** To the API server a null field is an absent one. */
    private static JsonNode withoutNulls(JsonNode tree) {
        if (tree instanceof ObjectNode fields) {
            fields.removeNulls();
        }
        tree.forEach(Manifests::withoutNulls);
        return tree;
    }

    private static List<Document> parse(String text) {
        if (text.length() < LARGE_BYTES) {
            return Documents.in(text);
        }
        synchronized (LARGE) {
            return Documents.in(text);
        }
    }

    /** The items of a typed list, such as a PodList, take their version and kind from it. */
    private void add(Field object, String listVersion, String listKind) {
        if (object.value().isArray()) {
            object.items().forEach(item -> add(item, listVersion, listKind));
            return;
        }
        object.check(object.value().isObject(), "must be a Kubernetes object, with apiVersion and kind");
        String kind = stated(object.at("kind"), listKind);
        if (kind.equals("List") || (kind.endsWith("List") && object.at("items").isSet())) {
            String version = object.at("apiVersion").text();
            String itemKind = kind.substring(0, kind.length() - "List".length());
            object.at("items").items().forEach(item -> add(item, itemKind.isEmpty() ? "" : version, itemKind));
            return;
        }
        object.check(++seen <= MOST_OBJECTS, "is beyond the limit of " + MOST_OBJECTS + " objects in one check");
        var manifest = new Manifest(object, stated(object.at("apiVersion"), listVersion), kind, namespace);
        byId.put(manifest.id(), manifest);
    }

    private boolean isMadeByAnother(Manifest manifest) {
        return manifest.controller()
                .flatMap(owner -> Optional.ofNullable(byId.get(owner)))
                .filter(owner -> !owner.equals(manifest) && Form.PRICED.contains(owner.form()))
                .isPresent();
    }

    private static String stated(Field field, String fallback) {
        String text = field.text().isEmpty() ? fallback : field.text();
        field.check(!text.isEmpty(), "is required");
        return text;
    }
}
