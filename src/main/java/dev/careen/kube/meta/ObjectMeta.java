package dev.careen.kube.meta;

import static java.util.Objects.requireNonNullElse;

import dev.careen.util.Json;
import dev.careen.util.SharedTrees;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An object's metadata. The namespace of a cluster-scoped object is empty, and only the annotations that Careen acts
 * on are kept.
 * @param anyOwner its controller, or else its first owner that is a custom resource, or else its first owner
 * @param deleted the deletion timestamp, which already includes the grace period
 * @param key {@code namespace/name}, or the name alone
 */
public record ObjectMeta(
        String namespace,
        String name,
        String uid,
        long version,
        long generation,
        Map<String, String> labels,
        Map<String, String> annotations,
        @Nullable OwnerReference controller,
        @Nullable OwnerReference anyOwner,
        List<String> finalizers,
        Instant created,
        @Nullable Instant deleted,
        long deletionGraceSeconds,
        String key)
        implements KubeObject {

    /** A century. The API server takes values that would overflow a time. */
    private static final long LONGEST_GRACE_SECONDS = Duration.ofDays(36_500).toSeconds();

    private static final List<String> KEPT_ANNOTATIONS = List.of(
            "careen.dev/",
            "karpenter.sh/do-not-",
            "cluster-autoscaler.kubernetes.io/",
            "kubernetes.io/config.mirror",
            "service.beta.kubernetes.io/aws-load-balancer-nlb-target-type",
            "service.beta.kubernetes.io/aws-load-balancer-type",
            "alb.ingress.kubernetes.io/target-type",
            "batch.kubernetes.io/job-index-failure-count");

    /** Reads the metadata of a whole object. */
    public static ObjectMeta from(JsonNode object) {
        JsonNode json = object.path("metadata");
        OwnerReference controller = OwnerReference.controllerIn(json.path("ownerReferences"));
        String namespace = Json.text(json, "namespace").intern();
        String name = Json.text(json, "name");
        return new ObjectMeta(
                namespace,
                name,
                Json.text(json, "uid"),
                version(Json.text(json, "resourceVersion")),
                json.path("generation").longValue(0),
                labelsIn(json),
                SharedTrees.once(json.path("annotations"), ObjectMeta::keptAmong),
                controller,
                controller != null ? controller : OwnerReference.anyIn(json.path("ownerReferences")),
                Json.strings(json.path("finalizers")),
                requireNonNullElse(Json.time(json, "creationTimestamp"), Instant.EPOCH),
                Json.time(json, "deletionTimestamp"),
                Math.min(json.path("deletionGracePeriodSeconds").longValue(0), LONGEST_GRACE_SECONDS),
                key(namespace, name));
    }

    /** Reads {@code labels} out of an object's or a template's metadata. */
    public static Map<String, String> labelsIn(JsonNode metadata) {
        return SharedTrees.once(metadata.path("labels"), labels -> Interned.once(Json.stringMap(labels)));
    }

    private static Map<String, String> keptAmong(JsonNode annotations) {
        Map<String, String> kept = new HashMap<>();
        for (Map.Entry<String, JsonNode> annotation : annotations.properties()) {
            if (KEPT_ANNOTATIONS.stream().anyMatch(annotation.getKey()::startsWith)) {
                kept.put(annotation.getKey(), Json.text(annotation.getValue()));
            }
        }
        return kept.isEmpty() ? Map.of() : Interned.once(Map.copyOf(kept));
    }

    /** The versions of one resource are integers that only grow. Where an aggregated API has others, they read as 0. */
    public static long version(String resourceVersion) {
        try {
            return resourceVersion.isEmpty() ? 0 : Long.parseLong(resourceVersion);
        } catch (NumberFormatException opaque) {
            return 0;
        }
    }

    public static String key(String namespace, String name) {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }

    /** Whether it has any owner reference, a controller or not. */
    public boolean owned() {
        return anyOwner != null;
    }

    public boolean isTerminating() {
        return deleted != null;
    }

    /** Empty if absent. */
    public String annotation(String key) {
        return annotations.getOrDefault(key, "");
    }

    /** A merge patch that applies only to this very version of the object. */
    public ObjectNode guardedPatch() {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("resourceVersion", Long.toString(version));
        return patch;
    }

    @Override
    public ObjectMeta meta() {
        return this;
    }

    public ObjectMeta withName(String other) {
        return with(other, key(namespace, other), version, labels, deleted);
    }

    public ObjectMeta atVersion(long other) {
        return with(name, key, other, labels, deleted);
    }

    public ObjectMeta deletedAt(Instant time) {
        return with(name, key, version, labels, time);
    }

    public ObjectMeta withLabels(Map<String, String> others) {
        return with(name, key, version, others, deleted);
    }

    private ObjectMeta with(
            String name, String key, long version, Map<String, String> labels, @Nullable Instant deleted) {
        return new ObjectMeta(
                namespace,
                name,
                uid,
                version,
                generation,
                labels,
                annotations,
                controller,
                anyOwner,
                finalizers,
                created,
                deleted,
                deletionGraceSeconds,
                key);
    }
}
