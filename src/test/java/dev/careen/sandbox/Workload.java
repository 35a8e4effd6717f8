package dev.careen.sandbox;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * A workload or a bare pod in the making. Its pods are labelled {@code app=NAME} and confined to the fixture's nodes.
 * Fragments are anything that {@link Json#of} takes, and are merged in.
 */
public final class Workload {
    final Fixture fixture;
    final String kind;
    final String name;
    final ObjectNode template;
    final ObjectNode spec = Json.object("{}");
    List<String> nodes = List.of();
    int replicas = 1;

    Workload(Fixture fixture, String kind, String name) {
        this.fixture = fixture;
        this.kind = kind;
        this.name = name;
        this.template = Json.object("""
                metadata: {labels: {app: "%s"}}
                spec:
                  nodeSelector: {%s: "%s"}
                  containers: [{name: main, image: sandbox.invalid/app}]
                """.formatted(name, Fixture.POOL, fixture.pool()));
    }

    /** One pod on each node named, so {@code on("a", "a", "b")} makes three. The template stays free of them. */
    public Workload on(String... nodes) {
        this.nodes = Arrays.stream(nodes).map(fixture::nodeName).toList();
        return replicas(nodes.length);
    }

    /** Without {@link #on}, the scheduler places this many pods. */
    public Workload replicas(int replicas) {
        this.replicas = replicas;
        return this;
    }

    /** The container's request. */
    public Workload cpu(String quantity) {
        return container(Map.of("resources", Map.of("requests", Map.of("cpu", quantity))));
    }

    /** The container's request. */
    public Workload memory(String quantity) {
        return container(Map.of("resources", Map.of("requests", Map.of("memory", quantity))));
    }

    public Workload container(Object fragment) {
        Json.merge(template.withObject("/spec/containers/0"), fragment);
        return this;
    }

    /** Such as {@code "volumes: [{name: scratch, emptyDir: {}}]"}. */
    public Workload podSpec(Object fragment) {
        Json.merge(template.withObject("/spec"), fragment);
        return this;
    }

    /** Such as {@code "finalizers: [example.com/hold]"}. */
    public Workload podMetadata(Object fragment) {
        Json.merge(template.withObject("/metadata"), fragment);
        return this;
    }

    /** The workload's own spec, such as {@code "strategy: {type: Recreate}"}. */
    public Workload spec(Object fragment) {
        Json.merge(spec, fragment);
        return this;
    }

    public Workload label(String key, String value) {
        return podMetadata(Map.of("labels", Map.of(key, value)));
    }

    public Workload annotation(String key, String value) {
        return podMetadata(Map.of("annotations", Map.of(key, value)));
    }

    /** How long replacements stay Pending. Pods placed by {@link #on} are ready at once. */
    public Workload readyAfter(double seconds) {
        return annotation(Kubelets.READY_AFTER, Double.toString(seconds));
    }

    /** Replacements never become Ready. Pods placed by {@link #on} do; see {@link Fixture#setReady}. */
    public Workload neverReady() {
        return annotation(Kubelets.NEVER_READY, "true");
    }

    /** How long its pods take to stop, within their grace period. */
    public Workload stopAfter(double seconds) {
        return annotation(Kubelets.STOP_AFTER, Double.toString(seconds));
    }

    /** Its pods end as soon as they start, as Succeeded or Failed. */
    public Workload phase(String phase) {
        return annotation(Kubelets.PHASE, phase);
    }

    /** Creates it, and waits until its pods have started and its controller has counted them. */
    public void create() {
        new Placement(this).create(true);
    }

    /** Creates it without waiting for the scheduler, as for pods that fit nowhere. */
    public void submit() {
        new Placement(this).create(false);
    }
}
