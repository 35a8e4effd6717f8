package dev.careen.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.careen.drain.dryrun.AdmissionAnswers;
import dev.careen.drain.dryrun.DryRun;
import dev.careen.drain.dryrun.DryRunRequest;
import dev.careen.drain.dryrun.DryRunResult;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.drain.spec.DrainSpec;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.kube.model.service.EndpointSlice;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.storage.PersistentVolume;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.model.webhook.Webhooks;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import dev.careen.kube.model.workload.Workload;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import dev.careen.plan.result.Plan;
import dev.careen.plan.simulation.Planner;
import dev.careen.quota.model.ResourceQuota;
import dev.careen.sandbox.Json;
import dev.careen.web.request.RequestBodies;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A cluster in memory, in the namespace {@code shop}. It starts with the nodes a and b, of 4 cores each, and a is the
 * one to drain. Fragments are YAML, and {@code on} names a node for each pod, as in "aab"; a capital is an unready pod.
 */
public final class TestCluster {
    public static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
    public static final String PENDING = "{spec: {nodeName: ''}, status: {phase: Pending}}";
    public static final String STOPPING =
            "metadata: {deletionTimestamp: '2026-01-01T12:00:10Z', deletionGracePeriodSeconds: 30}";

    private final List<JsonNode> webhooks = new ArrayList<>();
    private final Map<DryRun.Type, DryRunResult> answers = new HashMap<>();
    private Snapshot cluster = Snapshot.NOTHING;
    private Selector autoscaled = Selector.NOTHING;

    public TestCluster() {
        Planner.KINDS.forEach(kind -> cluster = cluster.with(Table.empty(kind)));
        put(Namespace.KIND, "{metadata: {name: shop, labels: {team: shop}}, status: {phase: Active}}");
        node("a", "{}").node("b", "{}");
    }

    public <T extends KubeObject> TestCluster put(Kind<T> kind, Object object) {
        return with(kind, kind.decode(Json.of(object)));
    }

    public <T extends KubeObject> TestCluster with(Kind<T> kind, T object) {
        cluster = (cluster.has(kind) ? cluster : cluster.with(Table.empty(kind))).with(kind, object);
        return this;
    }

    /** An object in the namespace, whose UID is its name. */
    public TestCluster add(Kind<?> kind, String name, Object... fragments) {
        ObjectNode object = Json.object("metadata: {namespace: shop, name: %1$s, uid: %1$s}".formatted(name));
        Arrays.stream(fragments).forEach(fragment -> Json.merge(object, fragment));
        return put(kind, object);
    }

    public TestCluster remove(Kind<?> kind, String name) {
        cluster = cluster.without(kind, kind.equals(Node.KIND) ? name : "shop/" + name);
        return this;
    }

    /** Makes a kind known to be empty. */
    public TestCluster knowing(Kind<?> kind) {
        cluster = cluster.with(Table.empty(kind));
        return this;
    }

    public TestCluster hide(Kind<?> kind) {
        cluster = cluster.with(Table.unknown(kind, "cannot list " + kind));
        return this;
    }

    public TestCluster autoscaled() {
        autoscaled = Selector.EVERYTHING;
        return this;
    }

    public TestCluster node(String name, String fragment) {
        return put(Node.KIND, Json.merge(Json.object("""
                metadata: {name: %1$s, uid: %1$s, labels: {kubernetes.io/hostname: %1$s}}
                status: {allocatable: {cpu: 4, memory: 8Gi, pods: 10}, conditions: [{type: Ready, status: "True"}]}
                """.formatted(name)), fragment));
    }

    public TestCluster zones(String... zones) {
        for (int i = 0; i < zones.length; i++) {
            node(
                    Character.toString('a' + i),
                    "metadata: {labels: {topology.kubernetes.io/zone: %s}}".formatted(zones[i]));
        }
        return this;
    }

    public static String cpu(String amount) {
        return "spec: {containers: [{name: main, resources: {requests: {cpu: %s}}}]}".formatted(amount);
    }

    public TestCluster pod(String name, char node, Object... fragments) {
        ObjectNode pod =
                Json.object("""
                spec: {nodeName: %s}
                status: {phase: Running, conditions: [{type: Ready, status: "%s"}]}
                """.formatted(Character.toLowerCase(node), Character.isUpperCase(node) ? "False" : "True"));
        return add(
                Pod.KIND,
                name,
                Stream.concat(Stream.of(pod), Arrays.stream(fragments)).toArray());
    }

    private static ObjectNode template(String app, String... fragments) {
        ObjectNode template =
                Json.object("{metadata: {labels: {app: %s, pod-template-hash: v1}}, spec: {containers: [{name: main}]}}"
                        .formatted(app));
        Arrays.stream(fragments).forEach(fragment -> Json.merge(template, fragment));
        return template;
    }

    public static String ownedBy(String apiVersion, String kind, String name) {
        return "metadata: {ownerReferences: [{apiVersion: %s, kind: %s, name: %3$s, uid: %3$s, controller: true}]}"
                .formatted(apiVersion, kind, name);
    }

    /** A workload that owns its pods directly. They are called APP-0, APP-1 and so on. */
    public TestCluster workload(Kind<Workload> kind, String app, String on, String own, String... template) {
        add(kind, app, Map.of("spec", Map.of("replicas", on.length(), "template", template(app, template))), own);
        return pods(
                app, on, ownedBy(kind.resource().apiVersion(), kind.resource().kind(), app), template);
    }

    public TestCluster deployment(String app, String on, String... template) {
        var spec = Map.of("spec", Map.of("replicas", on.length(), "template", template(app, template)));
        add(Workload.DEPLOYMENTS, app, spec);
        add(Workload.REPLICA_SETS, app + "-v1", spec, ownedBy("apps/v1", "Deployment", app));
        return pods(app, on, ownedBy("apps/v1", "ReplicaSet", app + "-v1"), template);
    }

    public TestCluster web(String on, String... template) {
        return deployment("web", on, template);
    }

    private TestCluster pods(String app, String on, String owner, String... template) {
        for (int i = 0; i < on.length(); i++) {
            pod(app + "-" + i, on.charAt(i), template(app, template), owner);
        }
        return this;
    }

    /** A budget over {@code web}, with the figures that its controller would give. */
    public TestCluster budget(String name, String spec, int expected, int desired, int healthy) {
        String status = "status: {expectedPods: %d, desiredHealthy: %d, currentHealthy: %d, disruptionsAllowed: %d}"
                .formatted(expected, desired, healthy, Math.max(0, healthy - desired));
        return add(
                PodDisruptionBudget.KIND,
                name,
                "spec: {selector: {matchLabels: {app: web}}}",
                "spec: {" + spec + "}",
                status);
    }

    public TestCluster quota(String hard) {
        return add(ResourceQuota.KIND, "quota", "{spec: {hard: {%1$s}}, status: {hard: {%1$s}}}".formatted(hard));
    }

    public TestCluster service(String app) {
        var endpoints = cluster.of(Pod.KIND).all().stream()
                .filter(pod -> pod.name().startsWith(app) && pod.isReady())
                .map(pod -> Map.of("nodeName", pod.node(), "targetRef", Map.of("kind", "Pod", "name", pod.name())))
                .toList();
        add(Service.KIND, app, "spec: {selector: {app: %s}}".formatted(app));
        return add(
                EndpointSlice.KIND,
                app,
                "metadata: {labels: {kubernetes.io/service-name: %s}}".formatted(app),
                Map.of("endpoints", endpoints));
    }

    /** A webhook on new pods, behind the Service of the app {@code hook}. */
    public TestCluster webhook(String... fragments) {
        ObjectNode webhook = Json.object("""
                name: hook.example.com
                clientConfig: {service: {namespace: shop, name: hook}}
                rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
                """);
        Arrays.stream(fragments).forEach(fragment -> Json.merge(webhook, fragment));
        webhooks.add(Json.of(Map.of("metadata", Map.of("name", "hook"), "webhooks", List.of(webhook))));
        return service("hook");
    }

    /** The StatefulSet {@code db} on node a, whose claim is bound to the volume {@code disk}. */
    public TestCluster database(String volume) {
        put(PersistentVolume.KIND, Json.merge(Json.object("metadata: {name: disk}"), volume));
        add(PersistentVolumeClaim.KIND, "data-db-0", "spec: {volumeName: disk, accessModes: [ReadWriteOnce]}");
        return workload(Workload.STATEFUL_SETS, "db", "a", "spec: {volumeClaimTemplates: [{metadata: {name: data}}]}");
    }

    /** Two of the four replicas of {@code web} are on a. The spread sends one to b, which has much room, and one to c, which has 3 cores. */
    public TestCluster spreadOverASmallZone(String template) {
        String spread =
                "spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: %s, labelSelector: {matchLabels: {app: web}}}]}";
        return zones("large", "large", "small")
                .node(
                        "b",
                        "{metadata: {labels: {%s: large}}, status: {allocatable: {cpu: 100, pods: 99}}}"
                                .formatted(Node.ZONE))
                .pod("bulk", 'b', cpu("89"))
                .put(PriorityClass.KIND, "{metadata: {name: system-cluster-critical}, value: 2000000000}")
                .web("aabc", cpu("1"), spread.formatted(Node.ZONE), template);
    }

    public Snapshot cluster() {
        return cluster;
    }

    public Planner planner() {
        return new Planner(cluster, Webhooks.merge(List.of(), webhooks), autoscaled, NOW).with(admission());
    }

    /** Answers every dry run: those of this type with the result, and the others with a plain yes. */
    public TestCluster answering(DryRun.Type type, DryRunResult result) {
        answers.put(type, result);
        return this;
    }

    private AdmissionAnswers admission() {
        if (answers.isEmpty()) {
            return AdmissionAnswers.NONE;
        }
        Webhooks all = Webhooks.merge(List.of(), webhooks);
        var unanswered = new AdmissionAnswers(Map.of(), cluster, all, NOW);
        Map<DryRun, AdmissionAnswers.Entry> entries = new Planner(cluster, all, autoscaled, NOW)
                        .with(unanswered)
                        .missingDryRuns(
                                List.copyOf(cluster.of(Node.KIND).all()), Selector.EVERYTHING, Integer.MAX_VALUE)
                        .stream()
                        .map(DryRunRequest::dryRun)
                        .collect(toMap(
                                dryRun -> dryRun,
                                dryRun -> new AdmissionAnswers.Entry(
                                        answers.getOrDefault(dryRun.type(), DryRunResult.admitted(null)),
                                        unanswered.inputsFor(dryRun.namespace()),
                                        Instant.MAX)));
        return new AdmissionAnswers(entries, cluster, all, NOW);
    }

    /** A plain eviction, unless the request asks for more. */
    public static DrainOptions options(String request) {
        return DrainOptions.of(
                RequestBodies.read(
                        Json.merge(Json.object("nodes: [a]"), request)
                                .toString()
                                .getBytes(UTF_8),
                        true,
                        DrainSpec.class),
                false);
    }

    public Plan plan(String request) {
        return planner().plan(options(request));
    }
}
