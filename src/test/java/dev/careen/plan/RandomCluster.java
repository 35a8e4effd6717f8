package dev.careen.plan;

import static dev.careen.plan.TestCluster.cpu;
import static dev.careen.plan.TestCluster.ownedBy;
import static java.util.stream.Collectors.joining;

import dev.careen.drain.dryrun.DryRun;
import dev.careen.drain.dryrun.DryRunResult;
import dev.careen.kube.model.namespace.MetadataKinds;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodStatus;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.kube.model.storage.CsiNode;
import dev.careen.kube.model.storage.PersistentVolume;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.kube.model.workload.Workload;
import dev.careen.quota.model.ResourceQuota;
import dev.careen.sandbox.Json;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A seeded cluster with most of what a plan reads, and the changes that such a cluster sees. */
public final class RandomCluster {

    private static final String TERM =
            "spec: {affinity: {%s: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: %s}}, topologyKey: %s}]}}}";
    private static final String SPREAD =
            "spec: {topologySpreadConstraints: [{maxSkew: %d, topologyKey: %s, nodeTaintsPolicy: %s, labelSelector: {matchLabels: {app: %s}}}]}";
    private static final String PORT =
            "spec: {containers: [{name: main, ports: [{hostPort: %d}], resources: {requests: {cpu: 100m}}}]}";
    private static final String DISK =
            "{metadata: {name: %s}, spec: {csi: {driver: disk}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [%s]}]}]}}}}";
    private static final String PREFERRED =
            "spec: {affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 9, podAffinityTerm: {labelSelector: {matchLabels: {app: %s}}, topologyKey: %s}}]}}}";
    private static final int APPS = 8;
    private static final int POOLS = 2;

    public final TestCluster sketch = new TestCluster();

    private final Random dice;
    private final int nodes;
    private final int plainShare;

    /** Whether each workload keeps to one pool. */
    private final boolean pooled;

    private int serial;

    public RandomCluster(int seed) {
        this.dice = new Random(seed * 15_485_863L);
        this.nodes = 6 + dice.nextInt(15);
        this.plainShare = pick(30, 50, 80, 100);
        this.pooled = seed % 3 == 0;
        int cores = pick(2, 4, 16);
        for (int i = 0; i < nodes; i++) {
            sketch.node(
                    Character.toString('a' + i),
                    "{metadata: {labels: {%s: z%d, pool: p%d}}, status: {allocatable: {cpu: %s, pods: 30}}}"
                            .formatted(Node.ZONE, i % 3, i % POOLS, dice.nextInt(5) == 0 ? pick(2, 64) : cores));
        }
        sketch.add(MetadataKinds.SECRETS, "key").put(PriorityClass.KIND, "{metadata: {name: high}, value: 9}");
        IntStream.range(0, APPS).forEach(app -> deploy("app" + app));
    }

    public List<Node> nodes() {
        return List.copyOf(sketch.cluster().of(Node.KIND).all());
    }

    /** Makes one change, and says which. */
    public String change() {
        String app = anyApp();
        Map<String, Runnable> changes = new TreeMap<>();
        changes.put("a pod moves", () -> changePod(pod -> pod.on(String.valueOf(anyNode()))));
        changes.put("a pod is not Ready", () -> changePod(pod -> pod.with(PodStatus.PENDING)));
        changes.put("a pod is Ready", () -> changePod(pod -> pod.with(PodStatus.READY)));
        changes.put("a pod goes", () -> sketch.remove(Pod.KIND, anyPod().name()));
        changes.put("a large pod comes", () -> sketch.pod("large" + serial++, anyNode(), cpu(pick("2", "4", "15"))));
        changes.put(
                "a pod comes that avoids others",
                () -> sketch.pod(
                        "loner" + serial++,
                        anyNode(),
                        TERM.formatted("podAntiAffinity", app, pick(Node.HOSTNAME, Node.ZONE))));
        changes.put(
                "a pod comes with an app's label",
                () -> sketch.pod("like" + serial++, anyNode(), "metadata: {labels: {app: %s}}".formatted(app)));
        changes.put("a pod waits", () -> sketch.pod("late", 'A', cpu(pick("1", "4")), "spec: {nodeName: ''}"));
        changes.put("a pod stops", () -> changePod(pod -> pod.terminating(TestCluster.NOW)));
        changes.put("none waits or fails", () -> sketch.remove(Pod.KIND, "late").remove(Pod.KIND, "sick"));
        changes.put(
                "a sibling fails",
                () -> sketch.pod(
                        "sick",
                        Character.toUpperCase(anyNode()),
                        ownedBy("apps/v1", "ReplicaSet", app + "-v1"),
                        "status: {containerStatuses: [{name: main, state: {waiting: {reason: CrashLoopBackOff}}}]}"));
        changes.put("an app is deployed again", () -> deploy(app));
        changes.put(
                "a template grows",
                () -> sketch.add(
                        Workload.REPLICA_SETS,
                        app + "-v1",
                        ownedBy("apps/v1", "Deployment", app),
                        "spec: {template: {metadata: {labels: {app: %s, pod-template-hash: v1}}, %s}}"
                                .formatted(app, cpu(pick("1", "20")))));
        changes.put("a budget changes", () -> budget(app));
        changes.put("a Service follows its pods", () -> sketch.service(app));
        changes.put("a Secret goes", () -> sketch.remove(MetadataKinds.SECRETS, "key"));
        changes.put("a Secret comes", () -> sketch.add(MetadataKinds.SECRETS, "key"));
        changes.put("a quota changes", () -> sketch.quota("pods: " + pick(20, 999)));
        changes.put("a quota goes", () -> sketch.remove(ResourceQuota.KIND, "quota"));
        changes.put(
                "a node changes",
                () -> sketch.node(
                        String.valueOf(anyNode()), "spec: {unschedulable: %s}".formatted(dice.nextBoolean())));
        changes.put("a node is replaced or joins", this::changeNode);
        changes.put("another node is replaced or joins", this::changeNode);
        changes.put(
                "a node that joined goes",
                () -> sketch.remove(Node.KIND, Character.toString('a' + nodes + dice.nextInt(2))));
        changes.put(
                "an attach limit changes",
                () -> sketch.put(
                        CsiNode.KIND,
                        "{metadata: {name: %s}, spec: {drivers: [{name: disk, allocatable: {count: %d}}]}}"
                                .formatted(anyNode(), pick(0, 1, 9))));
        changes.put(
                "a volume moves",
                () -> sketch.put(
                        PersistentVolume.KIND, DISK.formatted("data-" + app + "-0", Node.ZONE, pick("z0", "z9"))));
        changes.put(
                "admission answers",
                () -> sketch.answering(
                        pick(DryRun.Type.values()),
                        dice.nextInt(4) == 0
                                ? DryRunResult.of(DryRunResult.Outcome.REFUSED, "no")
                                : DryRunResult.admitted(null)));
        String name = pick(changes.keySet().toArray(String[]::new));
        changes.get(name).run();
        return name;
    }

    private void deploy(String app) {
        String on = Stream.generate(() -> String.valueOf(anyNode()))
                .limit(1 + dice.nextInt(5))
                .collect(joining());
        String plain = pick(
                "{}",
                "{}",
                TERM.formatted("podAntiAffinity", pick(app, anyApp()), Node.HOSTNAME),
                "spec: {volumes: [{name: key, secret: {secretName: key}}]}",
                pooled ? PREFERRED.formatted(anyApp(), Node.ZONE) : "spec: {priorityClassName: high, priority: 9}");
        String special = pick(
                TERM.formatted("podAntiAffinity", pick(app, anyApp()), Node.ZONE),
                TERM.formatted("podAffinity", anyApp(), Node.ZONE),
                SPREAD.formatted(pick(1, 2), pick(Node.ZONE, Node.ZONE, Node.HOSTNAME), pick("Ignore", "Honor"), app),
                SPREAD.formatted(1, Node.ZONE, pick("Ignore", "Honor"), app),
                PORT.formatted(pick(80, 80, 443)),
                "spec: {volumes: [{name: data, emptyDir: {}}]}",
                "spec: {tolerations: [{operator: Exists}]}",
                PlanRows.note("karpenter.sh/do-not-disrupt", "true"));
        String requests = cpu(pick("100m", "300m", "1"));
        if (pooled) {
            int pool = dice.nextInt(POOLS);
            requests = Json.merge(Json.object(requests), "spec: {nodeSelector: {pool: p%d}}".formatted(pool))
                    .toString();
            on = on.chars()
                    .mapToObj(node ->
                            Character.toString('a' + ((node - 'a') / POOLS * POOLS + pool) % (nodes / POOLS * POOLS)))
                    .collect(joining());
        }
        if (dice.nextInt(100) < plainShare) {
            sketch.deployment(app, on, requests, plain);
        } else if (dice.nextBoolean()) {
            sketch.deployment(app, on, requests, special);
        } else if (dice.nextBoolean()) {
            sketch.workload(
                    pick(List.of(Workload.STATEFUL_SETS, Workload.JOBS, Workload.DAEMON_SETS)),
                    app,
                    on,
                    "{}",
                    requests);
        } else {
            deployWithDisks(app, on, requests, pick("{}", SPREAD.formatted(1, Node.ZONE, "Ignore", app)));
        }
        if (dice.nextBoolean()) {
            sketch.service(app);
        }
        if (dice.nextInt(3) == 0) {
            budget(app);
        }
    }

    /** Each member has a volume in its node's zone. */
    private void deployWithDisks(String app, String on, String... template) {
        sketch.workload(
                Workload.STATEFUL_SETS, app, on, "spec: {volumeClaimTemplates: [{metadata: {name: data}}]}", template);
        for (int i = 0; i < on.length(); i++) {
            String claim = "data-" + app + "-" + i;
            Pod member =
                    sketch.cluster().of(Pod.KIND).find("shop", app + "-" + i).orElseThrow();
            sketch.put(PersistentVolume.KIND, DISK.formatted(claim, Node.ZONE, "z" + (on.charAt(i) - 'a') % 3))
                    .add(
                            PersistentVolumeClaim.KIND,
                            claim,
                            "spec: {volumeName: %s, accessModes: [ReadWriteOnce]}".formatted(claim))
                    .with(
                            Pod.KIND,
                            new Pod(
                                    member.meta(),
                                    member.node(),
                                    member.spec()
                                            .with(member.spec()
                                                    .storage()
                                                    .withClaimTemplates(List.of("data"), member.name())),
                                    member.status(),
                                    null,
                                    false));
        }
    }

    /** Puts a node of the usual kind, but for one thing, in the place of one or beside them. */
    private void changeNode() {
        int number = dice.nextInt(nodes + 2);
        ObjectNode node =
                Json.object("{metadata: {labels: {%s: z%d, pool: p%d}}, status: {allocatable: {cpu: 16, pods: 30}}}"
                        .formatted(Node.ZONE, number % 3, number % POOLS));
        Json.merge(
                node,
                pick(
                        "{}",
                        "spec: {unschedulable: true}",
                        "spec: {taints: [{key: broken, effect: NoSchedule}]}",
                        "metadata: {labels: {%s: z%d}}".formatted(Node.ZONE, dice.nextInt(4)),
                        "metadata: {labels: {node-role.kubernetes.io/control-plane: ''}}",
                        "status: {allocatable: {cpu: 1}}",
                        "status: {conditions: [{type: Ready, status: 'False'}]}"));
        sketch.node(Character.toString('a' + number), node.toString());
    }

    private void budget(String app) {
        String selector = pick(
                "matchLabels: {app: %s}".formatted(app),
                "matchLabels: null, matchExpressions: [{key: app, operator: In, values: [%s, %s]}]"
                        .formatted(app, anyApp()));
        sketch.budget(app, "maxUnavailable: 1, selector: {%s}".formatted(selector), 3, pick(1, 2, 2, 2, 3), 3);
    }

    private void changePod(UnaryOperator<Pod> change) {
        sketch.with(Pod.KIND, change.apply(anyPod()));
    }

    private Pod anyPod() {
        return pick(List.copyOf(sketch.cluster().of(Pod.KIND).all()));
    }

    private String anyApp() {
        return "app" + dice.nextInt(APPS);
    }

    private char anyNode() {
        return (char) ('a' + dice.nextInt(nodes));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[dice.nextInt(choices.length)];
    }

    private <T> T pick(List<T> choices) {
        return choices.get(dice.nextInt(choices.size()));
    }
}
