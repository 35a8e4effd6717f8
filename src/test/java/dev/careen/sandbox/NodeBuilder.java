package dev.careen.sandbox;

import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.node.ObjectNode;

/** A node in the making: Ready, with 32 cores, 128Gi and 250 pod slots unless told otherwise. */
public final class NodeBuilder {
    private final Fixture fixture;
    private final ObjectNode node;

    NodeBuilder(Fixture fixture, String name) {
        this.fixture = fixture;
        this.node = Json.object("""
                apiVersion: v1
                kind: Node
                metadata: {name: "%s"}
                status:
                  addresses: [{type: InternalIP, address: 127.0.0.1}]
                  conditions: [{type: Ready, status: "True"}]
                """.formatted(name));
        label("kubernetes.io/hostname", name).label("kubernetes.io/os", "linux");
        label(Fixture.POOL, fixture.pool());
        with("status: {nodeInfo: {bootID: '%s', kernelVersion: 6.12.1, kubeletVersion: v1.34.0}}"
                .formatted(UUID.randomUUID()));
        cpu("32").memory("128Gi").room("pods", "250").room("ephemeral-storage", "100Gi");
    }

    public NodeBuilder cpu(String quantity) {
        return room("cpu", quantity);
    }

    public NodeBuilder memory(String quantity) {
        return room("memory", quantity);
    }

    /** Sets a resource's capacity, all of it allocatable. */
    public NodeBuilder room(String resource, String quantity) {
        Map<String, String> room = Map.of(resource, quantity);
        return with(Map.of("status", Map.of("capacity", room, "allocatable", room)));
    }

    public NodeBuilder zone(String zone) {
        return label("topology.kubernetes.io/zone", zone);
    }

    public NodeBuilder label(String key, String value) {
        return with(Map.of("metadata", Map.of("labels", Map.of(key, value))));
    }

    public NodeBuilder taint(String key, String value, String effect) {
        node.withArray("/spec/taints").add(Json.of(Map.of("key", key, "value", value, "effect", effect)));
        return this;
    }

    /** Merges a fragment into the whole node, such as {@code "spec: {podCIDRs: [10.0.1.0/24]}"}. */
    public NodeBuilder with(Object fragment) {
        Json.merge(node, fragment);
        return this;
    }

    /** Returns the node's full name. */
    public String create() {
        fixture.sandbox().createNode(node);
        return Json.name(node);
    }
}
