package dev.careen.quota;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.PodSpec;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.kube.model.pod.RuntimeClass;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import dev.careen.quota.check.QuotaCheckResult;
import dev.careen.quota.check.QuotaEvaluator;
import dev.careen.quota.check.TargetNamespace;
import dev.careen.quota.manifest.Manifest;
import dev.careen.quota.manifest.Manifests;
import dev.careen.quota.model.LimitRange;
import dev.careen.quota.model.ResourceQuota;
import dev.careen.quota.usage.CountedKinds;
import dev.careen.quota.usage.UsageCount;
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
public final class TestNamespace {
    public static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");

    public Snapshot cluster = Snapshot.NOTHING;
    private final Map<String, JsonNode> stored = new HashMap<>();

    public TestNamespace() {
        List<Kind<?>> kinds =
                new ArrayList<>(List.of(LimitRange.KIND, PriorityClass.KIND, RuntimeClass.KIND, Node.KIND));
        CountedKinds.BUILT_IN.all().forEach(source -> kinds.add(source.kind()));
        kinds.forEach(kind -> cluster = cluster.with(Table.empty(kind)));
    }

    public static Amounts amounts(String yaml) {
        return Amounts.from(Json.of(yaml));
    }

    public static PodSpec spec(String yaml) {
        return PodSpec.from(Json.of(yaml));
    }

    public static String requesting(String cpu) {
        return "{containers: [{name: main, resources: {requests: {cpu: %s}}}]}".formatted(cpu);
    }

    public static String ownedBy(String apiVersion, String kind, String name) {
        return "metadata: {ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %3$s, controller: true}]}"
                .formatted(apiVersion, kind, name);
    }

    public <T extends KubeObject> T add(Kind<T> kind, String name, String... fragments) {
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

    public ResourceQuota quota(String spec) {
        return add(ResourceQuota.KIND, "q", "spec: " + spec);
    }

    public UsageCount count() {
        return new UsageCount(cluster, CountedKinds.BUILT_IN, NOW);
    }

    public QuotaCheckResult check(String yaml) {
        return check(yaml.getBytes(StandardCharsets.UTF_8));
    }

    public QuotaCheckResult check(byte[] body) {
        List<Manifest> manifests = Manifests.read(body, "shop");
        Map<String, JsonNode> byId = new HashMap<>();
        manifests.stream()
                .filter(each -> stored.containsKey(each.toString()))
                .forEach(each -> byId.put(each.id(), stored.get(each.toString())));
        var target = new TargetNamespace("shop", cluster, byId, () -> "standard", NOW);
        return QuotaEvaluator.decide(manifests, cluster.of(ResourceQuota.KIND).all(), target, count(), List.of());
    }
}
