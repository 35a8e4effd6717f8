package dev.careen.quota.usage;

import static dev.careen.sandbox.Support.waitFor;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.compute.Quantity;
import dev.careen.quota.RandomObjects;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Pods;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** The quota routes, beside the real quota controller. */
@NeedsControlPlane
class QuotaUsageTest {
    private static final String COMPUTE = "pods cpu memory requests.cpu requests.memory limits.cpu limits.memory";
    private static final String OTHERS = """
            count/pods ephemeral-storage limits.ephemeral-storage hugepages-2Mi requests.hugepages-2Mi
            requests.example.com/gpu services services.nodeports services.loadbalancers secrets count/configmaps
            persistentvolumeclaims requests.storage gold.storageclass.storage.k8s.io/requests.storage
            tin.storageclass.storage.k8s.io/persistentvolumeclaims count/serviceaccounts""";

    private final RunningCareen careen = RunningCareen.shared();
    private final Fixture shop = Sandbox.shared().fixture("usage");
    private final String quotas = "namespaces/" + shop.namespace() + "/quotas";

    @AfterEach
    void close() {
        shop.close();
    }

    @ParameterizedTest
    @MethodSource("dev.careen.quota.RandomObjects#seeds")
    void usageEqualsTheQuotaControllers(int seed) {
        var objects = new RandomObjects(shop, seed);
        for (int i = 0; i < 60; i++) {
            JsonNode created = shop.apply(objects.any().toString()).get(0);
            if (created.path("kind").asString().equals("Pod") && objects.chance(0.2)) {
                shop.kube().patch(Pods.path(created) + "/status", "status: {phase: Failed}");
            }
        }
        waitFor(
                "what controllers add to a namespace",
                () -> shop.kube().exists(shop.path("configmaps/kube-root-ca.crt"))
                        && shop.kube().exists(shop.path("serviceaccounts/default")));
        quota("all", COMPUTE + " " + OTHERS, "");
        quota("deadline", COMPUTE, "scopes: [Terminating, NotBestEffort]");
        quota("idle", "pods", "scopes: [BestEffort, NotTerminating]");
        quota("reaching", COMPUTE, "scopes: [CrossNamespacePodAffinity]");
        quota("ranked", COMPUTE, selector("PriorityClass", "In", shop.namespace()));
        quota("unranked", COMPUTE, selector("PriorityClass", "NotIn", shop.namespace()));
        quota("fast", "requests.storage", selector("VolumeAttributesClass", "In", "fast"));

        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            Map<String, Amounts> theirs = new TreeMap<>();
            shop.kube()
                    .list(shop.path("resourcequotas"))
                    .forEach(quota -> theirs.put(Json.name(quota), Amounts.from(quota.at("/status/used"))));
            assertThat(computed()).isEqualTo(theirs);
        });
    }

    @Test
    void devicesAreCountedAsTheQuotaControllerCountsThem() {
        String claim =
                "{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: %s}, spec: {devices: {requests: [%s]}}}";
        shop.apply(claim.formatted(
                "plain",
                "{name: a, exactly: {deviceClassName: gpu}}, {name: b, exactly: {deviceClassName: gpu, count: 2}}"));
        shop.apply(claim.formatted("all", "{name: a, exactly: {deviceClassName: nic, allocationMode: All}}"));
        shop.apply(
                claim.formatted(
                        "either",
                        "{name: a, firstAvailable: [{name: x, deviceClassName: gpu, count: 4}, {name: y, deviceClassName: gpu, count: 2}, {name: z, deviceClassName: nic}]}"));
        String gpu = "gpu.deviceclass.resource.k8s.io/devices";
        shop.quota(
                "q",
                "hard: {%s: 8, nic.deviceclass.resource.k8s.io/devices: 99, count/resourceclaims.resource.k8s.io: 9}"
                        .formatted(gpu));

        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(computed().get("q"))
                        .isEqualTo(Amounts.from(
                                shop.kube().get(shop.path("resourcequotas/q")).at("/status/used")))
                        .satisfies(used -> assertThat(used.get(gpu)).hasToString("7")));
        assertThat(check(claim.formatted("more", "{name: a, exactly: {deviceClassName: gpu, count: 2}}"))
                        .at("/reasons/0/message")
                        .asString())
                .contains(gpu + " is short by 1");
    }

    @Test
    void aStaleStatusIsShownBesideTheCountAndRepairedOnlyWhenAsked() {
        shop.nodes("a");
        shop.deployment("web").on("a").create();
        shop.quota("q", "hard: {pods: 3}");
        String path = shop.path("resourcequotas/q");
        shop.kube().patch(path + "/status", "status: {used: {pods: 3}}");
        waitFor("the stale figure", () -> careen.get(quotas).text().contains("\"recorded\":\"3\""));

        JsonNode listed = careen.get(quotas).items().get(0);
        assertThat(listed.at("/resources/pods")).isEqualTo(Json.of("{hard: '3', used: '1', recorded: '3'}"));
        assertThat(listed.path("consumers")).isEqualTo(Json.of("[{kind: Deployment, name: web, used: {pods: '1'}}]"));
        String pod = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: a, image: b}]}}";
        assertThat(shop.kube().call("POST", shop.path("pods?dryRun=All"), pod).status())
                .isEqualTo(403);
        assertThat(check(pod).at("/reasons/0/message").asString()).contains("only 1 is in use: replenish");

        String stale = version(path);
        assertThat(careen.post(quotas + "/q/replenish?dryRun=true")
                        .ok()
                        .path("changed")
                        .asBoolean())
                .isTrue();
        assertThat(version(path)).isEqualTo(stale);

        assertThat(careen.post(quotas + "/q/replenish")
                        .ok()
                        .at("/resources/pods/recorded")
                        .asString())
                .isEqualTo("1");
        assertThat(check(pod).path("fits").asBoolean()).isTrue();
        String repaired = version(path);
        assertThat(careen.post(quotas + "/q/replenish").ok().path("changed").asBoolean())
                .isFalse();
        assertThat(version(path)).isEqualTo(repaired);
        assertThat(careen.post(quotas + "/missing/replenish").status()).isEqualTo(404);
    }

    @Test
    void aCallerSeesAndWritesOnlyWhatTheirTokenAllows() {
        shop.pod("private").submit();
        shop.quota("q", "hard: {pods: 3}");
        shop.kube().patch(shop.path("resourcequotas/q/status"), "status: {used: {pods: 3}}");
        String token = Sandbox.shared().serviceAccountToken(shop.namespace(), "reader");
        assertThat(careen.request("GET", quotas).token(token).send().status()).isEqualTo(403);

        shop.apply("""
                {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r},
                 rules: [{apiGroups: [""], resources: [resourcequotas], verbs: [get, list]}]}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: r},
                 roleRef: {kind: Role, name: r}, subjects: [{kind: ServiceAccount, name: reader}]}""");
        waitFor(
                "the role",
                () -> careen.request("GET", quotas).token(token).send().succeeded());

        assertThat(careen.request("GET", quotas).token(token).send().text())
                .contains("\"q\"")
                .doesNotContain("private");
        assertThat(careen.request("GET", "quotas").token(token).send().status()).isEqualTo(403);
        assertThat(careen.request("POST", quotas + "/q/replenish")
                        .token(token)
                        .send()
                        .text())
                .contains("FORBIDDEN", "resourcequotas/status");
        JsonNode blind = careen.request("POST", "namespaces/" + shop.namespace() + "/quota-check")
                .token(token)
                .yaml("{apiVersion: v1, kind: Pod, metadata: {name: private}, spec: {containers: [{name: main}]}}")
                .send()
                .ok();
        assertThat(blind.at("/warnings/0").asString()).contains("may not list pods");
        assertThat(blind.at("/charges/0/requested").asString()).isEqualTo("1");
    }

    private Map<String, Amounts> computed() {
        Map<String, Amounts> used = new TreeMap<>();
        for (JsonNode quota : careen.get(quotas).items()) {
            Map<String, Quantity> figures = new TreeMap<>();
            quota.path("resources").forEachEntry((key, each) -> figures.put(key, Quantity.from(each.path("used"))));
            used.put(quota.path("name").asString(), new Amounts(figures));
        }
        return used;
    }

    private JsonNode check(String manifest) {
        return careen.post("namespaces/" + shop.namespace() + "/quota-check", manifest)
                .ok();
    }

    private String version(String path) {
        return shop.kube().get(path).at("/metadata/resourceVersion").asString();
    }

    private void quota(String name, String keys, String scopes) {
        String hard =
                Arrays.stream(keys.split("\\s", -1)).map(key -> key + ": 1P").collect(joining(", "));
        shop.quota(name, "hard: {" + hard + "}\n" + scopes);
    }

    private static String selector(String scope, String operator, String value) {
        return "scopeSelector: {matchExpressions: [{scopeName: %s, operator: %s, values: [%s]}]}"
                .formatted(scope, operator, value);
    }
}
