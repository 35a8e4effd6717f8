package dev.careen.sandbox;

import static dev.careen.sandbox.Support.waitFor;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Creates a workload with its pods on chosen nodes. The pods are made first, already bound, and the real controller then
 * adopts them: that races with no scheduler, and leaves a template whose replacements may go anywhere.
 */
final class Placement {
    private final Workload workload;
    private final Fixture fixture;
    private final Kube kube;
    private final String name;
    private final Map<String, ?> selector;

    Placement(Workload workload) {
        this.workload = workload;
        this.fixture = workload.fixture;
        this.kube = fixture.kube();
        this.name = workload.name;
        this.selector = Map.of("matchLabels", Map.of("app", name));
    }

    void create(boolean wait) {
        Predicate<JsonNode> settled = switch (workload.kind) {
            case "Deployment" -> deployment();
            case "StatefulSet" -> statefulSet();
            case "DaemonSet" -> daemonSet();
            case "Job" -> job();
            default -> barePod();
        };
        if (wait) {
            awaitStatus(workload.kind, name, settled);
        }
    }

    private Predicate<JsonNode> deployment() {
        if (isPlaced()) {
            String hash = UUID.randomUUID().toString().substring(0, 8);
            String set = name + "-" + hash;
            Map<String, String> labels = Map.of("app", name, "pod-template-hash", hash);
            ObjectNode template =
                    Json.merge(workload.template.deepCopy(), Map.of("metadata", Map.of("labels", labels)));
            startPods(index -> Json.merge(template.deepCopy(), Map.of("metadata", Map.of("generateName", set + "-"))));
            Map<String, ?> spec = Map.of(
                    "replicas", workload.replicas, "selector", Map.of("matchLabels", labels), "template", template);
            kube.post(
                    collection("ReplicaSet"), Map.of("metadata", Map.of("name", set, "labels", labels), "spec", spec));
            awaitStatus("ReplicaSet", set, this::allReady);
        }
        post(Map.of("replicas", workload.replicas, "selector", selector));
        return this::allReady;
    }

    private Predicate<JsonNode> statefulSet() {
        post(Map.of("replicas", isPlaced() ? 0 : workload.replicas, "selector", selector, "serviceName", name));
        if (isPlaced()) {
            // Its pods need the revision's name, and must stay unlabelled until the set wants them.
            String revision = awaitStatus("StatefulSet", name, status -> status.has("updateRevision"))
                    .path("updateRevision")
                    .asString();
            List<String> pods = startPods(index -> member(index, revision));
            kube.patch(collection("StatefulSet") + "/" + name, "spec: {replicas: " + workload.replicas + "}");
            pods.forEach(pod -> kube.patch(pod, Map.of("metadata", Map.of("labels", Map.of("app", name)))));
        }
        return this::allReady;
    }

    private ObjectNode member(int index, String revision) {
        String member = name + "-" + index;
        ObjectNode pod = Json.merge(workload.template.deepCopy(), """
                metadata:
                  name: "%1$s"
                  labels: {app: null, controller-revision-hash: "%2$s", statefulset.kubernetes.io/pod-name: "%1$s"}
                spec: {hostname: "%1$s", subdomain: "%3$s"}
                """.formatted(member, revision, name));
        for (JsonNode claim : workload.spec.path("volumeClaimTemplates")) {
            Map<String, String> source = Map.of("claimName", Json.name(claim) + "-" + member);
            pod.withArray("/spec/volumes")
                    .add(Json.of(Map.of("name", Json.name(claim), "persistentVolumeClaim", source)));
        }
        return pod;
    }

    private Predicate<JsonNode> daemonSet() {
        post(Map.of("selector", selector));
        return status -> status.path("numberReady").asInt(0) > 0
                && status.path("numberReady").equals(status.path("desiredNumberScheduled"));
    }

    private Predicate<JsonNode> job() {
        workload.template.withObject("/spec").putIfAbsent("restartPolicy", Json.of("Never"));
        ObjectNode spec = Json.object(Map.of("parallelism", workload.replicas, "completions", workload.replicas));
        if (isPlaced()) {
            startPods(index ->
                    Json.merge(workload.template.deepCopy(), Map.of("metadata", Map.of("generateName", name + "-"))));
            Json.merge(spec, Map.of("manualSelector", true, "selector", selector));
        }
        post(spec);
        return status -> status.path("ready").asInt(0) > 0 || status.has("conditions");
    }

    private Predicate<JsonNode> barePod() {
        ObjectNode pod = Json.merge(workload.template.deepCopy(), Map.of("metadata", Map.of("name", name)));
        if (isPlaced()) {
            startPods(index -> pod);
        } else {
            kube.post(collection("Pod"), pod);
        }
        return status -> !status.path("phase").asString().equals("Pending");
    }

    private List<String> startPods(IntFunction<ObjectNode> podAt) {
        List<String> paths = new ArrayList<>();
        for (String node : workload.nodes) {
            ObjectNode pod = podAt.apply(paths.size());
            pod.withObject("/spec").put("nodeName", node);
            pod.withObject("/metadata/annotations").remove(List.of(Kubelets.READY_AFTER, Kubelets.NEVER_READY));
            paths.add(Pods.path(kube.post(collection("Pod"), pod)));
        }
        paths.forEach(path -> waitFor(path, () -> !Pods.phase(kube.get(path)).equals("Pending")));
        return paths;
    }

    private void post(Object defaults) {
        ObjectNode spec = Json.merge(Json.object(defaults).set("template", workload.template), workload.spec);
        kube.post(collection(workload.kind), Map.of("metadata", Map.of("name", name), "spec", spec));
    }

    private boolean isPlaced() {
        return !workload.nodes.isEmpty();
    }

    private boolean allReady(JsonNode status) {
        return status.has("observedGeneration")
                && status.path("replicas").asInt(0) == workload.replicas
                && status.path("readyReplicas").asInt(0) == workload.replicas;
    }

    private JsonNode awaitStatus(String kind, String object, Predicate<JsonNode> settled) {
        return fixture.awaitStatus(collection(kind) + "/" + object, settled);
    }

    private String collection(String kind) {
        return fixture.path(kind.toLowerCase(Locale.ROOT) + "s");
    }
}
