package dev.careen.benchmark.cluster;

import dev.careen.kube.model.node.Node;
import dev.careen.sandbox.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes the objects of a {@link ProductionCluster}, with the status that their controllers would have given them. */
final class Manifests {
    static final String SYSTEM = "node-agents";
    static final int DAEMON_MILLICORES = 100;

    private static final String CREATED = "2026-03-01T00:00:00Z";
    private static final String DRIVER = "disk.sandbox.invalid";
    private static final String DISK = "accessModes: [ReadWriteOnce], storageClassName: zonal";
    private static final String CLAIM = DISK + ", resources: {requests: {storage: 50Gi}}";

    private final Consumer<ObjectNode> out;
    private int count;

    Manifests(Consumer<ObjectNode> out) {
        this.out = out;
    }

    void namespace(String name) {
        write(
                "v1",
                "Namespace",
                "",
                name,
                "{metadata: {labels: {kubernetes.io/metadata.name: %s}}, status: {phase: Active}}".formatted(name));
        write("v1", "ServiceAccount", name, "default", "{}");
    }

    void node(Host host) {
        String room = "{cpu: %dm, memory: %dGi, pods: '110'}".formatted(Pool.MILLICORES, host.pool.gibibytes);
        write("v1", "Node", "", host.name, """
                metadata: {labels: {%s: %s, %s: %s, pool: %s, kubernetes.io/os: linux}}
                spec: {taints: %s}
                status: {capacity: %7$s, allocatable: %7$s, conditions: [{type: Ready, status: 'True'}]}
                """.formatted(
                        Node.HOSTNAME, host.name, Node.ZONE, host.zone, host.pool.label(), host.pool.taints(), room));
        write(
                "storage.k8s.io/v1",
                "CSINode",
                "",
                host.name,
                "spec: {drivers: [{name: %s, nodeID: %s, allocatable: {count: 24}}]}".formatted(DRIVER, host.name));
    }

    void daemonSet(String name, int hostPort, List<Host> hosts) {
        ObjectNode template = Json.merge(
                App.templateOf(name, DAEMON_MILLICORES, 128, hostPort), "spec: {tolerations: [{operator: Exists}]}");
        JsonNode owner = write("apps/v1", "DaemonSet", SYSTEM, name, """
                spec: {selector: {matchLabels: {app: %s}}, template: %s}
                status: {observedGeneration: 1, desiredNumberScheduled: %3$d, numberReady: %3$d}
                """.formatted(name, template, hosts.size()));
        hosts.forEach(host -> pod(SYSTEM, name + "-" + host.name, template, owner, host));
    }

    void app(App app, List<Host> hosts, boolean budget, boolean service) {
        List<JsonNode> endpoints = app.stateful() ? statefulSet(app, hosts) : deployment(app, hosts);
        int replicas = hosts.size();
        int mayBeDown = Math.max(1, replicas / 5);
        if (budget && replicas > 1) {
            write("policy/v1", "PodDisruptionBudget", app.namespace(), app.name(), """
                    spec: {selector: %s, maxUnavailable: %d}
                    status: {observedGeneration: 1, disruptionsAllowed: %2$d, expectedPods: %3$d, currentHealthy: %3$d, desiredHealthy: %4$d}
                    """.formatted(
                            app.selector(), mayBeDown, replicas, replicas - mayBeDown));
        }
        if (service) {
            write(
                    "v1",
                    "Service",
                    app.namespace(),
                    app.name(),
                    "spec: {selector: {app: %s}, ports: [{port: 80, targetPort: http}]}".formatted(app.name()));
            ObjectNode slice = Json.object(
                    "{metadata: {labels: {kubernetes.io/service-name: %s}}, addressType: IPv4, ports: [{port: 8080}]}"
                            .formatted(app.name()));
            slice.withArray("endpoints").addAll(endpoints);
            write("discovery.k8s.io/v1", "EndpointSlice", app.namespace(), app.name(), slice);
        }
    }

    private List<JsonNode> deployment(App app, List<Host> hosts) {
        ObjectNode template = app.template();
        JsonNode deployment =
                write("apps/v1", "Deployment", app.namespace(), app.name(), workload(app, template, hosts));
        template.withObject("/metadata/labels").put("pod-template-hash", "7f6b8d95c");
        ObjectNode set = workload(app, template, hosts);
        set.withObject("/metadata")
                .set("labels", template.at("/metadata/labels"))
                .withArray("ownerReferences")
                .add(deployment);
        JsonNode owner = write("apps/v1", "ReplicaSet", app.namespace(), app.name() + "-7f6b8d95c", set);
        return IntStream.range(0, hosts.size())
                .mapToObj(i -> pod(app.namespace(), app.name() + "-7f6b8d95c-" + i, template, owner, hosts.get(i)))
                .toList();
    }

    private List<JsonNode> statefulSet(App app, List<Host> hosts) {
        ObjectNode template = app.template();
        JsonNode owner = write(
                "apps/v1",
                "StatefulSet",
                app.namespace(),
                app.name(),
                Json.merge(
                        workload(app, template, hosts),
                        "spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {%s}}]}".formatted(CLAIM)));
        List<JsonNode> endpoints = new ArrayList<>();
        for (Host host : hosts) {
            String member = app.name() + "-" + endpoints.size();
            disk(app.namespace(), "data-" + member, host);
            Json.merge(
                    template,
                    "spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data-%s}}]}".formatted(member));
            endpoints.add(pod(app.namespace(), member, template, owner, host));
        }
        return endpoints;
    }

    private static ObjectNode workload(App app, ObjectNode template, List<Host> hosts) {
        ObjectNode workload = Json.object("""
                spec: {replicas: %1$d, selector: %2$s}
                status: {observedGeneration: 1, replicas: %1$d, updatedReplicas: %1$d, readyReplicas: %1$d, availableReplicas: %1$d}
                """.formatted(hosts.size(), app.selector()));
        workload.withObject("/spec").set("template", template.deepCopy());
        return workload;
    }

    /** A claim, its volume in the node's zone, and their attachment to the node. All three have the one name. */
    private void disk(String namespace, String name, Host host) {
        write(
                "v1",
                "PersistentVolumeClaim",
                namespace,
                name,
                "{spec: {%s, volumeName: %s}, status: {phase: Bound}}".formatted(CLAIM, name));
        write("v1", "PersistentVolume", "", name, """
                spec: {%s, capacity: {storage: 50Gi}, claimRef: {namespace: %s, name: %s}, csi: {driver: %s, volumeHandle: %3$s},
                  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %5$s, operator: In, values: [%6$s]}]}]}}}
                status: {phase: Bound}
                """.formatted(DISK, namespace, name, DRIVER, Node.ZONE, host.zone));
        write(
                "storage.k8s.io/v1",
                "VolumeAttachment",
                "",
                name,
                "{spec: {attacher: %s, nodeName: %s, source: {persistentVolumeName: %s}}, status: {attached: true}}"
                        .formatted(DRIVER, host.name, name));
    }

    /** Returns its endpoint. */
    private JsonNode pod(String namespace, String name, ObjectNode template, JsonNode owner, Host host) {
        String address = "10.%d.%d.%d".formatted(count >> 16, (count >> 8) & 255, count & 255);
        String started = Instant.parse(CREATED).plusSeconds(count % 80_000).toString();
        ObjectNode pod = template.deepCopy();
        pod.withArray("/metadata/ownerReferences").add(owner);
        pod.withObject("/spec").put("nodeName", host.name);
        ObjectNode status = pod.putObject("status")
                .put("phase", "Running")
                .put("podIP", address)
                .put("startTime", started);
        for (String type : List.of("PodScheduled", "ContainersReady", "Ready")) {
            status.withArray("conditions")
                    .addObject()
                    .put("type", type)
                    .put("status", "True")
                    .put("lastTransitionTime", started);
        }
        write("v1", "Pod", namespace, name, pod);
        return Json.of(new TreeMap<>(Map.of(
                "addresses",
                List.of(address),
                "conditions",
                Map.of("ready", true),
                "nodeName",
                host.name,
                "targetRef",
                new TreeMap<>(Map.of("kind", "Pod", "namespace", namespace, "name", name)))));
    }

    /** Returns a reference to the object as a controller. */
    private JsonNode write(String apiVersion, String kind, String namespace, String name, Object body) {
        String uid = new UUID(0x4000, ++count).toString();
        ObjectNode object = JsonNodeFactory.instance
                .objectNode()
                .put("apiVersion", apiVersion)
                .put("kind", kind);
        ObjectNode reference =
                object.deepCopy().put("name", name).put("uid", uid).put("controller", true);
        ObjectNode meta = object.putObject("metadata")
                .put("name", name)
                .put("uid", uid)
                .put("generation", 1)
                .put("creationTimestamp", CREATED);
        if (!namespace.isEmpty()) {
            meta.put("namespace", namespace);
        }
        out.accept(Json.merge(object, body));
        return reference;
    }
}
