package dev.careen.kube.meta;

import dev.careen.util.Json;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** A collection that the API server serves. The core group is empty. */
public record Resource(String group, String version, String plural, String kind) {
    public static final Resource NODES = new Resource("", "v1", "nodes", "Node");
    public static final Resource PODS = new Resource("", "v1", "pods", "Pod");
    public static final Resource NAMESPACES = new Resource("", "v1", "namespaces", "Namespace");
    public static final Resource SERVICES = new Resource("", "v1", "services", "Service");
    public static final Resource EVENTS = new Resource("", "v1", "events", "Event");
    public static final Resource CONFIG_MAPS = new Resource("", "v1", "configmaps", "ConfigMap");
    public static final Resource JOBS = new Resource("batch", "v1", "jobs", "Job");
    public static final Resource MAINTENANCES = new Resource("careen.dev", "v1", "maintenances", "Maintenance");

    public static final Resource EVICTIONS = new Resource("policy", "v1", "evictions", "Eviction");
    public static final Resource ACCESS_REVIEWS =
            new Resource("authorization.k8s.io", "v1", "selfsubjectaccessreviews", "SelfSubjectAccessReview");

    /** Of the built-in kinds that a plan reads. */
    private static final Set<String> CLUSTER_SCOPED = Set.of(
            "Node",
            "Namespace",
            "PersistentVolume",
            "PriorityClass",
            "RuntimeClass",
            "CSINode",
            "VolumeAttachment",
            "MutatingWebhookConfiguration",
            "ValidatingWebhookConfiguration");

    public String apiVersion() {
        return group.isEmpty() ? version : group + "/" + version;
    }

    /** Whether Kubernetes itself serves it. Its other groups have no dot, or one word before {@code k8s.io}. */
    public boolean isBuiltIn() {
        return !group.contains(".")
                || (group.endsWith(".k8s.io") && group.indexOf('.') == group.length() - ".k8s.io".length());
    }

    /** For a kind that a plan reads. False for a custom resource, whose scope only discovery or its objects show. */
    public boolean isNamespaced() {
        return isBuiltIn() && !CLUSTER_SCOPED.contains(kind);
    }

    public Address all() {
        return in("");
    }

    public Address in(String namespace) {
        return new Address(this, namespace, "", "", Map.of());
    }

    public Address named(String name) {
        return all().named(name);
    }

    /** The start of a new object: its {@code apiVersion} and {@code kind}. */
    public ObjectNode newObject() {
        return Json.object().put("apiVersion", apiVersion()).put("kind", kind);
    }

    /** As kubectl names it: {@code deployments.apps}. */
    @Override
    public String toString() {
        return group.isEmpty() ? plural : plural + "." + group;
    }
}
