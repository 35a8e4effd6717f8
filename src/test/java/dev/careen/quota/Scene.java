package dev.careen.quota;

import dev.careen.cluster.model.Amounts;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.PodSpec;
import dev.careen.cluster.model.PriorityClass;
import dev.careen.cluster.model.RuntimeClass;
import dev.careen.cluster.model.Stored;
import dev.careen.cluster.view.Kind;
import dev.careen.cluster.view.Snapshot;
import dev.careen.cluster.view.Table;
import dev.careen.quota.manifest.Manifest;
import dev.careen.quota.manifest.Manifests;
import dev.careen.sandbox.Json;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The namespace {@code shop}, held in memory for the pure rules. An object's UID is its name. */
final class Scene {
    static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");

    Snapshot cluster = Snapshot.NOTHING;
    private final Map<String, JsonNode> stored = new HashMap<>();

    Scene() {
        List<Kind<?>> kinds =
                new ArrayList<>(List.of(LimitRange.KIND, PriorityClass.KIND, RuntimeClass.KIND, Node.KIND));
        Sources.BUILT_IN.all().forEach(source -> kinds.add(source.kind()));
        kinds.forEach(kind -> cluster = cluster.with(Table.empty(kind)));
    }

    static Amounts amounts(String yaml) {
        return Amounts.from(Json.of(yaml));
    }

    static PodSpec spec(String yaml) {
        return PodSpec.from(Json.of(yaml));
    }

    static String requesting(String cpu) {
        return "{containers: [{name: main, resources: {requests: {cpu: %s}}}]}".formatted(cpu);
    }

    static String ownedBy(String apiVersion, String kind, String name) {
        return "metadata: {ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %3$s, controller: true}]}"
                .formatted(apiVersion, kind, name);
    }

    <T extends Stored> T add(Kind<T> kind, String name, String... fragments) {
        ObjectNode json = Json.object(Map.of("metadata", Map.of("name", name, "uid", name)));
        if (!List.of(PriorityClass.KIND, RuntimeClass.KIND, Node.KIND).contains(kind)) {
            Json.merge(json, "metadata: {namespace: shop}");
        }
        List.of(fragments).forEach(fragment -> Json.merge(json, fragment));
        T object = kind.decode(json);
        cluster = cluster.with(kind, object);
        stored.put(kind.resource().kind() + " " + name, json);
        return object;
    }

    Quota quota(String spec) {
        return add(Quota.KIND, "q", "spec: " + spec);
    }

    Census census() {
        return new Census(cluster, Sources.BUILT_IN, NOW);
    }

    Fit check(String yaml) {
        return check(yaml.getBytes(StandardCharsets.UTF_8));
    }

    Fit check(byte[] body) {
        List<Manifest> manifests = Manifests.read(body, "shop");
        Map<String, JsonNode> byId = new HashMap<>();
        manifests.stream()
                .filter(each -> stored.containsKey(each.toString()))
                .forEach(each -> byId.put(each.id(), stored.get(each.toString())));
        var site = new Site("shop", cluster, byId, () -> "standard", NOW);
        return Judge.decide(manifests, cluster.of(Quota.KIND).all(), site, census(), List.of());
    }
}
