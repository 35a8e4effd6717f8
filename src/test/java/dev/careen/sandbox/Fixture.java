package dev.careen.sandbox;

import static dev.careen.sandbox.Support.waitFor;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * One test's share of a sandbox: a fresh namespace, and a pool of nodes to which its pods are confined. A node goes by a
 * short name such as "a", or by its full name. Each method returns when its effect has settled.
 */
public final class Fixture implements AutoCloseable {
    /** The label that ties a fixture's pods to its nodes. */
    public static final String POOL = "sandbox/pool";

    private static final DateTimeFormatter MICRO_TIME =
            new DateTimeFormatterBuilder().appendInstant(6).toFormatter(Locale.ROOT);
    private static final AtomicInteger SERIAL = new AtomicInteger();

    private final Sandbox sandbox;
    private final Kube kube;
    private final String namespace;
    private final String pool;
    private final Deque<Runnable> undo = new ArrayDeque<>();

    Fixture(Sandbox sandbox, String name) {
        this(sandbox, numbered(name), "");
    }

    /** Several fixtures can share nodes by naming one pool. */
    Fixture(Sandbox sandbox, String namespace, String sharedPool) {
        this.sandbox = sandbox;
        this.kube = sandbox.kube();
        this.namespace = namespace;
        this.pool = sharedPool.isEmpty() ? namespace : sharedPool;
        sandbox.createNamespace(namespace);
    }

    public String namespace() {
        return namespace;
    }

    public Kube kube() {
        return kube;
    }

    /** A label selector for this fixture's nodes. */
    public String selector() {
        return POOL + "=" + pool;
    }

    /** The API path of something in the namespace, such as {@code pods} or {@code deployments/web/scale}. */
    public String path(String resource) {
        String group = switch (resource.replaceFirst("[/?].*", "")) {
            case "deployments", "replicasets", "statefulsets", "daemonsets" -> "/apis/apps/v1";
            case "jobs", "cronjobs" -> "/apis/batch/v1";
            case "poddisruptionbudgets" -> "/apis/policy/v1";
            case "endpointslices" -> "/apis/discovery.k8s.io/v1";
            case "leases" -> "/apis/coordination.k8s.io/v1";
            default -> "/api/v1";
        };
        return group + "/namespaces/" + namespace + "/" + resource;
    }

    /** Applies YAML in the namespace, without waiting. Cluster-scoped objects are removed on close too. */
    public List<JsonNode> apply(String yaml) {
        List<JsonNode> objects = kube.apply(namespace, yaml);
        objects.stream()
                .filter(object -> !object.at("/metadata/namespace").asString("").equals(namespace))
                .forEach(object -> onClose(() -> kube.delete(kube.pathOf(namespace, object))));
        return objects;
    }

    public String nodeName(String node) {
        return node.startsWith(pool + "-") ? node : pool + "-" + node;
    }

    /** Creates plain nodes, and returns their full names. */
    public List<String> nodes(String... nodes) {
        return Arrays.stream(nodes).map(node -> node(node).create()).toList();
    }

    public NodeBuilder node(String node) {
        return new NodeBuilder(this, nodeName(node));
    }

    public JsonNode getNode(String node) {
        return kube.get(nodePath(node));
    }

    public String nodePath(String node) {
        return "/api/v1/nodes/" + nodeName(node);
    }

    public boolean isCordoned(String node) {
        return getNode(node).at("/spec/unschedulable").asBoolean(false);
    }

    /** As someone with kubectl would. */
    public void setCordoned(String node, boolean cordoned) {
        kube.patch(nodePath(node), "spec: {unschedulable: " + cordoned + "}");
    }

    /** A dead node's Ready condition is Unknown, and its pods neither start nor stop. */
    public void setDead(String node, boolean dead) {
        if (dead) {
            sandbox.kubelets().kill(nodeName(node));
        } else {
            sandbox.kubelets().revive(nodeName(node));
        }
        String ready = dead ? "Unknown" : "True";
        kube.strategicPatch(
                nodePath(node) + "/status", "status: {conditions: [{type: Ready, status: '" + ready + "'}]}");
    }

    /** Renews the node's Lease once, as its kubelet would. A node has no Lease until then. */
    public void renewLease(String node) {
        kube.apply("kube-node-lease", """
                apiVersion: coordination.k8s.io/v1
                kind: Lease
                metadata: {name: %s}
                spec: {renewTime: "%s"}
                """.formatted(nodeName(node), MICRO_TIME.format(Instant.now())));
    }

    public Workload deployment(String name) {
        return new Workload(this, "Deployment", name);
    }

    public Workload statefulSet(String name) {
        return new Workload(this, "StatefulSet", name);
    }

    public Workload daemonSet(String name) {
        return new Workload(this, "DaemonSet", name);
    }

    public Workload job(String name) {
        return new Workload(this, "Job", name);
    }

    /** A pod with no controller. */
    public Workload pod(String name) {
        return new Workload(this, "Pod", name);
    }

    public List<JsonNode> pods() {
        return kube.list(path("pods"));
    }

    public List<JsonNode> pods(String app) {
        return kube.list(path("pods?labelSelector=app%3D" + app));
    }

    public List<JsonNode> podsOn(String node) {
        return kube.list(path("pods?fieldSelector=spec.nodeName%3D" + nodeName(node)));
    }

    /** Sets the readiness of the app's pods on a node, and waits until the namespace's budgets have noticed. */
    public void setReady(String app, String node, boolean ready) {
        pods(app).stream()
                .filter(pod -> Pods.node(pod).equals(nodeName(node)))
                .forEach(pod -> kube.strategicPatch(Pods.path(pod) + "/status", PodStatus.running(pod, ready)));
        kube.list(path("poddisruptionbudgets")).stream()
                .filter(budget -> budget.at("/spec/selector").equals(selecting(app)))
                .forEach(budget -> waitFor("budget of " + app, () -> {
                    JsonNode status = kube.get(path("poddisruptionbudgets/" + Json.name(budget)))
                            .path("status");
                    return status.path("currentHealthy").asLong(0) == readyPods(app);
                }));
    }

    /** Ends a running pod: Succeeded for exit code 0, and otherwise Failed. */
    public void finish(JsonNode pod, int exitCode) {
        String phase = exitCode == 0 ? "Succeeded" : "Failed";
        kube.strategicPatch(Pods.path(pod) + "/status", PodStatus.finished(pod, phase, exitCode));
    }

    public long readyPods(String app) {
        return pods(app).stream().filter(Pods::isReady).count();
    }

    /** A budget named as the app that it selects, with a spec such as {@code "minAvailable: 1"}. */
    public void budget(String app, Object spec) {
        budget(app, app, spec);
    }

    public void budget(String name, String app, Object spec) {
        create("poddisruptionbudgets", name, Json.merge(Json.object(Map.of("selector", selecting(app))), spec));
        awaitStatus(path("poddisruptionbudgets/" + name), status -> status.has("observedGeneration"));
    }

    /** A quota with a spec such as {@code "hard: {pods: 2}"}; it waits for the quota controller's count. */
    public void quota(String name, Object spec) {
        int keys = create("resourcequotas", name, spec).at("/spec/hard").size();
        awaitStatus(
                path("resourcequotas/" + name), status -> status.path("used").size() == keys);
    }

    /** A Service on port 80, named as the app that it selects. */
    public JsonNode service(String app) {
        return service(app, "{}");
    }

    public JsonNode service(String app, Object spec) {
        Map<String, ?> defaults = Map.of("selector", Map.of("app", app), "ports", List.of(Map.of("port", 80)));
        JsonNode service = create("services", app, Json.merge(Json.object(defaults), spec));
        waitFor("endpoints of " + app, () -> {
            List<JsonNode> slices = kube.list(Outages.slicesOf(this, app));
            return !slices.isEmpty()
                    && slices.stream().mapToLong(Outages::readyEndpoints).sum() >= readyPods(app);
        });
        return service;
    }

    /** From now on, records each time that the Service loses its last ready endpoint. */
    public Outages outages(String service) {
        return new Outages(this, service);
    }

    /** An admission webhook for this namespace, behind a new Service for the app, whose pods are its backends. */
    public Webhook webhook(String app) {
        return new Webhook(this, app, sandbox.authority());
    }

    /**
     * An admission policy that refuses this operation, in this namespace or on cluster-scoped objects, unless the CEL
     * expression holds. It takes effect a moment later. Returns the path of its binding.
     */
    public String refuse(String operation, String resource, String unless, String message) {
        List<JsonNode> made = apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicy
                metadata: {name: %1$s}
                spec:
                  matchConstraints:
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [%2$s], resources: [%3$s]}]
                  validations: [{expression: %4$s, message: %5$s}]
                ---
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicyBinding
                metadata: {name: %1$s}
                spec: {policyName: %1$s, validationActions: [Deny]}
                """.formatted(
                        namespace, operation, resource, Json.of(List.of(unless)).get(0), message));
        return kube.pathOf(namespace, made.get(1));
    }

    /** Waits until the object's status passes the test, and returns that status. */
    public JsonNode awaitStatus(String path, Predicate<JsonNode> settled) {
        waitFor("status of " + path, () -> settled.test(kube.get(path).path("status")));
        return kube.get(path).path("status");
    }

    /** Removes the pods, the maintenances and any nodes of its own. The namespace follows in the background. */
    @Override
    public void close() {
        while (!undo.isEmpty()) {
            undo.pop().run();
        }
        kube.delete("/api/v1/namespaces/" + namespace);
        deleteMaintenances();
        kube.delete(path("pods?gracePeriodSeconds=0"));
        pods().forEach(pod -> kube.call("PATCH", Pods.path(pod), "metadata: {finalizers: null}"));
        if (pool.equals(namespace)) {
            kube.delete("/api/v1/nodes?labelSelector=" + selector());
        }
    }

    static String numbered(String name) {
        return name + "-" + SERIAL.incrementAndGet();
    }

    Sandbox sandbox() {
        return sandbox;
    }

    String pool() {
        return pool;
    }

    void onClose(Runnable step) {
        undo.push(step);
    }

    private void deleteMaintenances() {
        String maintenances = "/apis/careen.dev/v1/maintenances";
        Reply all = kube.call("GET", maintenances, null);
        for (JsonNode maintenance : all.succeeded() ? all.items() : List.<JsonNode>of()) {
            if (maintenance.at("/spec/nodes/0").asString("").startsWith(pool + "-")
                    || maintenance.at("/spec/labelSelector").asString("").matches(".*" + selector() + "(,.*)?")) {
                kube.delete(maintenances + "/" + Json.name(maintenance));
            }
        }
    }

    private JsonNode create(String resource, String name, Object spec) {
        return kube.post(path(resource), Map.of("metadata", Map.of("name", name), "spec", Json.of(spec)));
    }

    private static JsonNode selecting(String app) {
        return Json.of(Map.of("matchLabels", Map.of("app", app)));
    }
}
