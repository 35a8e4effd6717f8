package dev.careen.quota.replenish;

import static dev.careen.sandbox.Support.waitFor;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.quota.TestNamespace;
import dev.careen.quota.usage.UsageTracker;
import dev.careen.sandbox.ChartRoles;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Careen in place of the quota controller, with no more rights than the chart gives it. */
@NeedsControlPlane
class ReplenishTest {
    private static Sandbox sandbox;
    private static RunningCareen careen;

    private final Fixture shop = sandbox.fixture("replenish");

    @BeforeAll
    static void start() {
        sandbox = Sandbox.options().apiServerOnly().start();
        String values = "features.quota.replenish=true,features.quota.resources[0].group=example.com,"
                + "features.quota.resources[0].resource=widgets";
        careen = RunningCareen.using(ChartRoles.kubeconfig(sandbox, values))
                .with("--careen.quota.replenish=true")
                .start();
    }

    @AfterAll
    static void stop() {
        careen.close();
        sandbox.close();
    }

    @Test
    void whatStopsBeingChargedIsReleased() {
        shop.quota("q", "hard: {pods: 9, count/pods: 9, services.nodeports: 9, configmaps: 9, requests.storage: 9Gi}");
        shop.apply("""
                {apiVersion: v1, kind: Service, metadata: {name: s}, spec: {type: NodePort, ports: [{port: 80}]}}
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: c}}""");
        create("done");
        create("stuck");
        awaitUsed("{pods: 2, count/pods: 2, services.nodeports: 1, configmaps: 1}");

        shop.kube().patch(shop.path("pods/done/status"), "status: {phase: Succeeded}");
        awaitUsed("{pods: 1, count/pods: 2}");
        shop.kube().patch(shop.path("services/s"), "spec: {type: ClusterIP, ports: [{port: 80}]}");
        awaitUsed("services.nodeports: 0");
        shop.kube().delete(shop.path("configmaps/c"));
        awaitUsed("configmaps: 0");
        // No kubelet confirms this one, so only the end of its grace releases it.
        shop.kube().delete(shop.path("pods/stuck?gracePeriodSeconds=1"));
        awaitUsed("{pods: 0, count/pods: 2}");
    }

    @Test
    void followsTheSpecAndLeavesWhatItCannotCount() {
        shop.quota("q", "hard: {pods: 9, services: 9}");
        shop.kube().patch(shop.path("resourcequotas/q"), "spec: {hard: {services: null, secrets: 9}}");
        shop.awaitStatus(
                shop.path("resourcequotas/q"), status -> status.path("hard").has("secrets"));

        shop.kube().patch(shop.path("resourcequotas/q/status"), "status: {used: {pods: 7, secrets: 4}}");
        awaitUsed("pods: 0");

        assertThat(shop.kube().get(shop.path("resourcequotas/q")).path("status"))
                .isEqualTo(Json.of("{hard: {pods: '9', secrets: '9'}, used: {pods: '0', secrets: '4'}}"));
        JsonNode secrets = figures("secrets");
        assertThat(secrets.path("used").isNull()).isTrue();
        assertThat(secrets.path("notCounted").asString()).contains("forbidden");
    }

    @Test
    void recountingNeverLetsABurstPastTheLimit() {
        shop.quota("q", "hard: {pods: 25}");

        waitFor("a full quota", () -> {
            IntStream.range(0, 40)
                    .parallel()
                    .forEach(i -> shop.kube().call("POST", shop.path("pods"), pod("generateName: p")));
            return shop.pods().size() >= 25;
        });

        assertThat(shop.pods()).hasSize(25);
    }

    @Test
    void aCustomKindIsWatchedOnlyWhileAQuotaCountsIt() {
        String key = "count/widgets.example.com";
        shop.apply("{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {" + key + ": 9}}}");
        waitFor("the quota", () -> figures(key).has("notCounted"));

        shop.apply("""
                {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
                 spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets},
                        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}""");
        waitFor("the kind", () -> figures(key).path("used").isString());
        awaitUsed(key + ": 0");
        String widgets = "/apis/example.com/v1/namespaces/" + shop.namespace() + "/widgets";
        shop.kube().post(widgets, "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}");
        awaitUsed(key + ": 1");
        shop.kube().delete(widgets + "/w");
        awaitUsed(key + ": 0");

        var kind = careen.bean(UsageTracker.class)
                .count()
                .sources()
                .of(key)
                .orElseThrow()
                .kind();
        assertThat(careen.bean(ClusterView.class).isSettled(kind)).isTrue();
        shop.kube().delete(shop.path("resourcequotas/q"));
        waitFor("the watch to end", () -> !careen.bean(ClusterView.class).isSettled(kind));
    }

    @Test
    void aClaimWithoutAClassIsCheckedAgainstTheDefaultOne() {
        shop.quota("q", "hard: {gold.storageclass.storage.k8s.io/requests.storage: 1Gi}");
        shop.apply("""
                {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.com/disks,
                 metadata: {name: gold, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}}""");
        String claim = """
                {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c},
                 spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}}}""";

        JsonNode fit = careen.post("namespaces/" + shop.namespace() + "/quota-check", claim)
                .ok();

        assertThat(fit.at("/reasons/0/shortBy").asString()).isEqualTo("2Gi");
        waitFor(
                "admission to agree",
                () -> shop.kube()
                        .call("POST", shop.path("persistentvolumeclaims?dryRun=All"), claim)
                        .text()
                        .contains("exceeded quota"));
    }

    private JsonNode figures(String key) {
        List<JsonNode> quotas =
                careen.get("namespaces/" + shop.namespace() + "/quotas").items();
        return quotas.isEmpty()
                ? Json.of("{}")
                : quotas.get(0).path("resources").path(key);
    }

    private void awaitUsed(String expected) {
        Amounts wanted = TestNamespace.amounts(expected);
        shop.awaitStatus(
                shop.path("resourcequotas/q"),
                status -> Amounts.from(status.path("used")).only(wanted::has).equals(wanted));
    }

    private void create(String name) {
        shop.kube().post(shop.path("pods"), pod("name: " + name));
    }

    private static String pod(String naming) {
        return "{metadata: {" + naming + "}, spec: {nodeName: silent, containers: [{name: a, image: b}]}}";
    }
}
