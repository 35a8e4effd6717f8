package dev.careen.cli.export;

import static dev.careen.cli.CommandLineRuns.careen;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.admission.WebhookSource;
import dev.careen.kube.meta.Kind;
import dev.careen.plan.TestCluster;
import dev.careen.plan.simulation.Planner;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Exports as people make them. Node a runs the only pod of shop/cart, which fits on node b. */
class ExportTest {
    private static final String NODE = """
            {apiVersion: v1, kind: Node, metadata: {name: %1$s, uid: %1$s},
             status: {allocatable: {cpu: "4", memory: 8Gi, pods: "10"}, conditions: [{type: Ready, status: "True"}]}}""";
    private static final String BUDGET = """
            {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: cart, namespace: shop, uid: budget, generation: 1},
             spec: {minAvailable: 1, selector: {matchLabels: {app: cart}}},
             status: {observedGeneration: 1, currentHealthy: 1, desiredHealthy: 1, disruptionsAllowed: 0, expectedPods: 1}}""";

    @TempDir
    Path directory;

    private final ObjectNode a = Json.object(NODE.formatted("a"));
    private final ObjectNode b = Json.object(NODE.formatted("b"));
    private final ObjectNode namespace = Json.object("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}");
    private final ObjectNode owner = Json.object("""
            {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: cart, namespace: shop, uid: cart}, status: {replicas: 1},
             spec: {replicas: 1, template: {metadata: {labels: {app: cart}}, spec: {serviceAccountName: cart}}}}""");
    private final ObjectNode pod = Json.object("""
            {apiVersion: v1, kind: Pod, spec: {nodeName: a}, status: {phase: Running, conditions: [{type: Ready, status: "True"}]},
             metadata: {name: cart-1, namespace: shop, uid: cart-1, labels: {app: cart},
                        ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: cart, uid: cart, controller: true}]}}""");
    private final List<JsonNode> objects = new ArrayList<>(List.of(a, b, namespace, owner, pod));
    private final Set<String> unlisted = new HashSet<>(Set.of("ServiceAccount"));

    private ObjectNode add(String object, String... changes) {
        ObjectNode added = Json.object(object);
        Arrays.stream(changes).forEach(change -> Json.merge(added, change));
        objects.add(added);
        return added;
    }

    /** The objects one by one, after an empty list of every kind, which says that there are no others. */
    private String text() {
        Stream<JsonNode> empty = Stream.concat(
                        Planner.KINDS.stream().map(Kind::resource),
                        Stream.of(WebhookSource.MUTATING, WebhookSource.VALIDATING))
                .filter(kind -> !unlisted.contains(kind.kind()))
                .map(kind ->
                        Json.of("{apiVersion: %s, kind: %sList, items: []}".formatted(kind.apiVersion(), kind.kind())));
        return Stream.concat(empty, objects.stream())
                .map(JsonNode::toPrettyString)
                .collect(joining("\n", "", "\n"));
    }

    private Path save(String name, Object content) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.write(
                file,
                content instanceof byte[] bytes ? bytes : content.toString().getBytes(UTF_8));
    }

    private static Result plan(Object... paths) {
        return careen(Stream.concat(Stream.of("plan", "a", "--surge=false", "-f"), Arrays.stream(paths))
                .toArray());
    }

    private static void assertSays(Result result, int exitCode, String... words) {
        String said = (result.out() + result.err()).replaceAll("\\s+", " ");
        assertThat(result.exitCode()).as(said).isEqualTo(exitCode);
        assertThat(said).contains(words);
    }

    private DynamicTest row(String name, Consumer<ExportTest> change, int exitCode, String... words) {
        return DynamicTest.dynamicTest(name, () -> {
            var export = new ExportTest();
            change.accept(export);
            assertSays(plan(save("case.json", export.text())), exitCode, words);
        });
    }

    @Test
    void aListInsideAListIsReadLikeOneAlone() throws IOException {
        owner.putObject("status");
        pod.putObject("status");
        String list = "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": %s}";
        String alone = list.formatted(objects);

        Result expected = plan(save("export.json", alone));

        assertThat(expected.out()).contains("no status for Pod");
        assertThat(plan(save("export.json", list.formatted(List.of(alone))))).isEqualTo(expected);
    }

    @TestFactory
    Stream<DynamicTest> aPartialExportIsNeverSafe() {
        String service =
                "{apiVersion: v1, kind: Service, metadata: {name: cart, namespace: shop}, spec: {selector: {app: cart}, ports: [{port: 80}]}}";
        return Stream.of(
                row("whole", e -> {}, 0, "Read 2 nodes and 1 pod in 1 namespace (shop)."),
                row("an owner without its pods", e -> e.objects.remove(e.pod), 3, "ReplicaSet shop/cart (0 of 1)"),
                row("an owner with some of them", e -> Json.merge(e.owner, "status: {replicas: 3}"), 3, "(1 of 3)"),
                row("a pod without its node", e -> Json.merge(e.pod, "spec: {nodeName: c}"), 3, "shop/cart-1 on c"),
                row(
                        "a volume without a pod",
                        e -> Json.merge(e.b, "status: {volumesInUse: [disk]}"),
                        3,
                        "none of their pods mounts: b"),
                row(
                        "a budget without its pods",
                        e -> e.add(BUDGET, "metadata: {namespace: other}"),
                        3,
                        "PodDisruptionBudget other/cart"),
                row(
                        "one namespace of several",
                        e -> Stream.of("default", "kube-system")
                                .forEach(name -> e.add(e.namespace.toString(), "metadata: {name: " + name + "}")),
                        3,
                        "only some of the namespaces"),
                row(
                        "one page",
                        e -> e.add("{apiVersion: v1, kind: PodList, metadata: {continue: more}, items: []}"),
                        3,
                        "one page of several"),
                row(
                        "two versions",
                        e -> e.add(e.pod.toString(), "spec: {nodeName: b}"),
                        3,
                        "two versions of Pod shop/cart-1"),
                row("one object twice", e -> e.add(e.pod.toString(), "metadata: {resourceVersion: '9'}"), 0, "1 pod"),
                row(
                        "two signs",
                        e -> {
                            Json.merge(e.owner, "status: {replicas: 3}");
                            Json.merge(e.b, "status: {volumesInUse: [disk]}");
                        },
                        3,
                        "(1 of 3)",
                        "volumes in use"),
                row(
                        "a stray account",
                        e -> e.add("{apiVersion: v1, kind: ServiceAccount, metadata: {name: x, namespace: other}}"),
                        0,
                        "ServiceAccounts"),
                row(
                        "a stray budget",
                        e -> {
                            e.unlisted.add("PodDisruptionBudget");
                            e.add(BUDGET, "{metadata: {namespace: other}, status: {currentHealthy: 0}}");
                        },
                        3,
                        "kubectl get poddisruptionbudgets.policy -A"),
                row(
                        "a budget in a list of several namespaces",
                        e -> {
                            e.unlisted.add("PodDisruptionBudget");
                            JsonNode other = Json.merge(
                                    Json.object(BUDGET), "{metadata: {namespace: other}, status: {currentHealthy: 0}}");
                            e.add("{apiVersion: v1, kind: List, items: [%s, %s]}".formatted(other, e.pod));
                        },
                        0,
                        "SAFE"),
                row(
                        "missing kinds",
                        e -> e.unlisted.addAll(Set.of("LimitRange", "ResourceQuota", "MutatingWebhookConfiguration")),
                        3,
                        "1 warning",
                        "kubectl get limitranges,mutatingwebhookconfigurations.admissionregistration.k8s.io,resourcequotas -A"),
                row(
                        "a Service without slices",
                        e -> {
                            e.unlisted.add("EndpointSlice");
                            e.add(service);
                        },
                        3,
                        "1 warning",
                        "SERVICE_OUTAGE"),
                row(
                        "a Service for metrics",
                        e -> e.add(
                                service, "{metadata: {name: cart-metrics}, spec: {ports: [{name: https, port: 443}]}}"),
                        0,
                        "SAFE"),
                row(
                        "a manifest",
                        e -> e.add(BUDGET).withObject("/metadata").remove("namespace"),
                        1,
                        "cart without a namespace"));
    }

    @TestFactory
    Stream<DynamicTest> aManifestBesideAnExportIsAppliedOrRefusedByName() {
        String budget = """
                {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: cart, namespace: shop},
                 spec: {minAvailable: 1, selector: {matchLabels: {app: cart}}}}""";
        String workload = "{apiVersion: %s, kind: %s, metadata: {name: till, namespace: shop}, spec: {template: {}}}";
        return Stream.of(
                row("a new budget", e -> e.add(budget), 4, "BUDGET_NEVER_ALLOWS"),
                row(
                        "a new version of a budget",
                        e -> {
                            e.add(budget, "spec: {minAvailable: 0}");
                            e.add(BUDGET);
                        },
                        1,
                        "PodDisruptionBudget shop/cart in",
                        "case.json is a manifest"),
                row(
                        "the only budget, where the export has none",
                        e -> {
                            e.unlisted.add("PodDisruptionBudget");
                            e.add(budget, "spec: {minAvailable: 0}");
                        },
                        1,
                        "is a manifest"),
                row(
                        "a workload",
                        e -> e.add(workload.formatted("apps/v1", "Deployment")),
                        1,
                        "Deployment shop/till",
                        "careen lint"),
                row(
                        "one that no plan reads",
                        e -> e.add(workload.formatted("argoproj.io/v1alpha1", "Rollout")),
                        1,
                        "Rollout till"),
                row("a pod", e -> e.add(workload.formatted("v1", "Pod")), 1, "Pod shop/till"),
                row(
                        "a tidied export",
                        e -> {
                            e.objects.forEach(
                                    each -> each.withObject("/metadata").remove("uid"));
                            e.owner.remove("status");
                            e.pod.remove("status");
                        },
                        3,
                        "no status for Pod"),
                DynamicTest.dynamicTest("in a folder, without a namespace", () -> {
                    save("all/cluster.json", text());
                    save("all/budget.yaml", budget.replace(", namespace: shop", ""));
                    assertSays(plan(directory.resolve("all")), 1, "PodDisruptionBudget cart in", "budget.yaml");
                }));
    }

    @TestFactory
    Stream<DynamicTest> aMissingStatusIsNotABadOne() {
        return Stream.of(
                row("of a namespace", e -> e.objects.remove(e.b), 4, "NO_PLACE"),
                row("of a node", e -> e.b.remove("status"), 3, "no status for Node b", "0 blockers"),
                row("of an owner", e -> e.owner.remove("status"), 0, "SAFE"),
                row("of a shut budget", e -> e.add(BUDGET).remove("status"), 4, "needs 1 of 1 pods healthy, and has 1"),
                row(
                        "of an open budget",
                        e -> e.add(BUDGET, "spec: {minAvailable: 0}").remove("status"),
                        0,
                        "SAFE"),
                row(
                        "of a pod under a budget",
                        e -> {
                            e.pod.remove("status");
                            e.add(BUDGET);
                        },
                        4,
                        "BUDGET_NEVER_ALLOWS",
                        "no status for Pod shop/cart-1"));
    }

    @TestFactory
    Stream<DynamicTest> aFieldOfAnotherTypeIsConvertedOrNamed() {
        return Stream.of(
                row(
                        "a number in quotes",
                        e -> e.add(BUDGET, "status: {desiredHealthy: '1', currentHealthy: '1'}"),
                        4,
                        "needs 1 of 1 pods healthy, and has 1"),
                row("a boolean in quotes", e -> Json.merge(e.b, "spec: {unschedulable: 'true'}"), 4, "NO_PLACE"),
                row(
                        "a condition without its quotes",
                        e -> Json.merge(e.b, "status: {conditions: [{type: Ready, status: true}]}"),
                        0,
                        "SAFE"),
                row(
                        "a word for a number",
                        e -> Json.merge(e.owner, "spec: {replicas: many}"),
                        1,
                        "ReplicaSet shop/cart",
                        "spec.replicas must be a whole number"),
                row(
                        "a word in a budget",
                        e -> e.add(BUDGET, "spec: {minAvailable: one}"),
                        1,
                        "spec.minAvailable must be"),
                row(
                        "an object for a list",
                        e -> Json.merge(e.b, "spec: {taints: {key: gpu}}"),
                        1,
                        "spec.taints must be a list"),
                row(
                        "text for an object",
                        e -> Json.merge(e.pod, "spec: {containers: ['@{name=main}']}"),
                        1,
                        "spec.containers[0] must be an object"));
    }

    @Test
    void aDumpLoadsWithItsLogsInAnyEncoding() throws IOException {
        add(BUDGET);
        String start = "==== START logs for container main of pod shop/cart-1 ====\n{ caf\u00e9";
        String dump = text() + start + "==== END logs for container main of pod shop/cart-1 ====\n" + b;

        assertSays(plan(save("latin.txt", dump.getBytes(ISO_8859_1))), 4, "BUDGET_NEVER_ALLOWS", "0 warnings");
        assertSays(
                plan(save("windows.txt", dump.replace("\n", "\r\n").getBytes(UTF_16))),
                4,
                "BUDGET_NEVER_ALLOWS",
                "0 warnings");
        assertSays(plan(save("cut.txt", text() + start)), 4, "cut short");
    }

    @Test
    void aFolderAndAGlobPassOverWhatHoldsNothing() throws IOException {
        Path cluster = save("bundle/cluster.json", text());
        Path budgets = save(
                "bundle/pod-disruption-budgets/shop.json",
                "[" + Json.object(BUDGET).without(List.of("kind", "apiVersion")) + "]");
        Path version = save("bundle/version.json", "{\"major\": \"1\"}");
        Path chart = save("bundle/chart.yaml", "a: {{ b }");
        Path log = save("bundle/shop/logs.txt", new byte[] {(byte) 0xff, 0, 1});

        assertSays(plan(directory.resolve("bundle")), 4, "BUDGET_NEVER_ALLOWS", "Passed over 3 files");
        assertThat(plan(cluster, budgets, version, chart, log)).isEqualTo(plan(directory.resolve("bundle")));
        assertSays(careen("plan", "-f", cluster, "b"), 0, "leave b");

        save("bundle/more.json", pod.toString().substring(0, 60));
        assertSays(plan(directory.resolve("bundle")), 1, "more.json");
        save("bundle/more.json", BUDGET.replace("name: cart, ", ""));
        assertSays(plan(directory.resolve("bundle")), 1, "without metadata.name");
    }

    @Test
    void aListInANamespacesFolderSpeaksOnlyForThatNamespace() throws IOException {
        unlisted.add("PodDisruptionBudget");
        add("{apiVersion: v1, kind: Namespace, metadata: {name: other}}");
        String none = "{apiVersion: policy/v1, kind: PodDisruptionBudgetList, items: []}";
        save("cluster.json", text());
        save("namespaces/other/policy/poddisruptionbudgets.yaml", none);
        assertSays(plan(directory), 3, "some namespaces only");

        save("namespaces/shop/policy/poddisruptionbudgets.yaml", none);
        assertSays(plan(directory), 0, "SAFE");
    }

    @Test
    void anEmptyListTakesItsKindFromTheFilesName() throws IOException {
        unlisted.add("PodDisruptionBudget");

        assertSays(
                plan(save("cluster.json", text()), save("pdb.yaml", "{apiVersion: v1, kind: List, items: []}")),
                0,
                "SAFE");
    }

    @Test
    void anArchiveIsRefusedAsOne() throws IOException {
        Path archive = directory.resolve("bundle.tar.gz");
        try (var out = new GZIPOutputStream(Files.newOutputStream(archive))) {
            out.write(text().getBytes(UTF_8));
        }

        assertSays(plan(archive), 1, "bundle.tar.gz is an archive");
        assertSays(plan(save("cluster.json", text()), archive), 3, "is an archive, which was not read");
    }

    @Test
    void aPolicyOfAnotherProjectIsReadAndAMissingOneJoinsTheOtherKinds() throws IOException {
        add(
                "{apiVersion: v1, kind: Service, metadata: {name: cart, namespace: shop}, spec: {selector: {app: cart}, ports: [{port: 80}]}}");
        add("{apiVersion: apps/v1, kind: Deployment, metadata: {name: cart, namespace: shop, uid: top}}");
        Json.merge(owner, TestCluster.ownedBy("apps/v1", "Deployment", "cart").replace("uid: cart", "uid: top"));
        Json.merge(pod, "metadata: {labels: {pod-template-hash: v1}}");
        assertSays(careen("plan", "a", "-f", save("plain.json", text())), 0, "SAFE");

        add(
                "{apiVersion: cilium.io/v2, kind: CiliumNetworkPolicy, metadata: {name: cart, namespace: shop}, spec: {endpointSelector: {matchLabels: {app: cart}}}}");
        assertSays(careen("plan", "a", "-f", save("cilium.json", text())), 3, "CiliumNetworkPolicy shop/cart");

        unlisted.addAll(Set.of("NetworkPolicy", "LimitRange"));
        assertSays(
                careen("plan", "a", "-f", save("partial.json", text())),
                3,
                "1 warning",
                "get limitranges,networkpolicies.networking.k8s.io");
    }
}
