package dev.careen.quota.web;

import static dev.careen.sandbox.Support.waitFor;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.model.pod.RuntimeClass;
import dev.careen.quota.RandomObjects;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Reply;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The quota check, beside the real API server's admission. */
@NeedsControlPlane
class QuotaCheckTest {
    private static final String WEB = """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              replicas: 2
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec:
                  schedulerName: none
                  containers:
                    - {name: main, image: one, ports: [{containerPort: 80}], resources: {limits: {cpu: 0.5}}}
            """;

    private final RunningCareen careen = RunningCareen.shared();
    private final Fixture shop = Sandbox.shared().fixture("check");

    @AfterEach
    void close() {
        shop.close();
    }

    @ParameterizedTest
    @MethodSource("dev.careen.quota.RandomObjects#seeds")
    void theVerdictEqualsTheApiServers(int seed) {
        var objects = new RandomObjects(shop, seed);
        String limits = seed % 2 == 0
                ? "{type: Container, defaultRequest: {cpu: 100m, memory: 50Mi}, default: {cpu: 500m}}"
                : "{type: Container, max: {cpu: 1200m}, maxLimitRequestRatio: {cpu: 50}}, {type: Pod, max: {cpu: 9}},"
                        + " {type: PersistentVolumeClaim, max: {storage: 2Gi}}";
        shop.apply("{apiVersion: v1, kind: LimitRange, metadata: {name: range}, spec: {limits: [" + limits + "]}}");
        shop.quota("things", """
                hard: {requests.cpu: 20, requests.example.com/gpu: 2, hugepages-2Mi: 8Mi, services.nodeports: 3,
                       services.loadbalancers: 2, secrets: 2, gold.storageclass.storage.k8s.io/requests.storage: 3Gi}""");
        shop.quota("deadline", "{hard: {requests.memory: 2Gi, pods: 4}, scopes: [Terminating]}");
        waitFor(
                "the classes",
                () -> careen.bean(ClusterView.class)
                        .snapshot()
                        .of(RuntimeClass.KIND)
                        .find(shop.namespace())
                        .isPresent());

        List<Boolean> verdicts = new ArrayList<>();
        for (int i = 0; i < 80; i++) {
            ObjectNode object = objects.any();
            JsonNode ours = check(object.toString()).ok();
            String collection = shop.kube().pathOf(shop.namespace(), object).replaceFirst("/[^/]*$", "");
            Reply theirs = shop.kube().call("POST", collection, object);

            assertThat(ours.path("fits").asBoolean())
                    .as("%s%nours: %s%ntheirs: %s", object, ours, theirs.text())
                    .isEqualTo(theirs.succeeded());
            verdicts.add(theirs.succeeded());
        }
        assertThat(verdicts).contains(true, false);
    }

    @Test
    void aRolloutNeedsRoomToSurgeAndAnUnchangedDeploymentNeedsNone() {
        shop.quota("q", "hard: {limits.cpu: 1}");
        assertThat(check(WEB.replace("replicas: 2", "replicas: 3"))
                        .ok()
                        .at("/reasons/0/shortBy")
                        .asString())
                .isEqualTo("500m");
        assertThat(check(WEB).ok().at("/warnings/0").asString()).contains("next rollout");

        shop.apply(WEB);
        waitFor(
                "its pods",
                () -> shop.pods().size() == 2 && check(WEB).ok().path("charges").isEmpty());
        String exported = Sandbox.shared()
                .kubectl("get", "all,cm", "-n", shop.namespace(), "-o", "yaml")
                .ok();
        assertThat(check(exported).ok().path("fits").asBoolean()).isTrue();

        String next = WEB.replace("image: one", "image: two");
        assertThat(check(next).ok().at("/reasons/0/key").asString()).isEqualTo("limits.cpu");
        shop.apply(next);
        shop.awaitStatus(
                shop.path("deployments/web"), status -> status.toString().contains("exceeded quota"));
        assertThat(check(next).ok().path("fits").asBoolean()).isFalse();
    }

    @Test
    void quotasRangesAndClassesAmongTheManifestsApplyToTheRest() {
        String chart = """
                {apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {memory: 1Gi, count/roles.rbac.authorization.k8s.io: 0}}}
                ---
                {apiVersion: v1, kind: LimitRange, metadata: {name: r}, spec: {limits: [{type: Container, max: {memory: 600Mi}}]}}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: "system:web"}}
                ---
                {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: own}, value: 1}
                ---
                """ + WEB.replace("schedulerName: none", "priorityClassName: own");

        assertThat(check(chart).ok().path("reasons"))
                .map(reason -> reason.path("key").asString() + " "
                        + reason.path("shortBy").asString())
                .containsExactly("count/roles.rbac.authorization.k8s.io 1", "memory 176Mi");
    }

    @Test
    void readsWhatHelmRenders() {
        shop.quota("q", "hard: {requests.memory: 1Gi}");
        String elsewhere = Sandbox.shared()
                .helm("template", "careen", "helm/careen", "-n", "other")
                .ok();
        String here = Sandbox.shared()
                .helm("template", "careen", "helm/careen", "-n", shop.namespace())
                .ok();

        assertThat(check(here).ok().at("/reasons/0/message").asString()).contains("Deployment careen");
        assertThat(check(elsewhere).json().path("field").asString()).isEqualTo("metadata.namespace");
    }

    @Test
    void refusesWhatItCannotAnswer() {
        Reply bad = check(WEB + "---\n" + WEB.replace("0.5", "half"));

        assertThat(bad.status()).isEqualTo(400);
        assertThat(bad.json().path("document").asInt()).isEqualTo(2);
        assertThat(bad.json().path("field").asString())
                .isEqualTo("spec.template.spec.containers[0].resources.limits.cpu");
        assertThat(check("").status()).isEqualTo(400);
        assertThat(check(WEB.replace("Deployment", "Deploymnet"))
                        .json()
                        .path("field")
                        .asString())
                .isEqualTo("kind");
        assertThat(check(WEB.replace("apps/v1", "apps.example.com/v1"))
                        .ok()
                        .at("/warnings/0")
                        .asString())
                .contains("does not have that kind");
        assertThat(careen.post("namespaces/mistyped/quota-check", Json.of(WEB)).status())
                .isEqualTo(404);
    }

    private Reply check(String manifests) {
        return careen.request("POST", "namespaces/" + shop.namespace() + "/quota-check")
                .yaml(manifests)
                .send();
    }

    @Test
    void aPostedQuotaHidesNoTypoAndCountsNothingThatTheCallerMayNotList() {
        String quota = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: probe}, spec: {hard: {cpu: 1}}}";
        String token = Sandbox.shared().serviceAccountToken(shop.namespace(), "caller");
        shop.apply("""
        {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: [{apiGroups: [''], resources: [resourcequotas], verbs: [list]}]}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: r}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}
        subjects: [{kind: ServiceAccount, name: caller}]
        """);

        assertThat(careen.request("POST", "namespaces/shpo/quota-check")
                        .yaml(quota)
                        .send()
                        .status())
                .isEqualTo(404);
        waitFor(
                "a refusal",
                () -> careen.request("POST", "namespaces/" + shop.namespace() + "/quota-check")
                        .token(token)
                        .yaml(quota)
                        .send()
                        .text()
                        .contains("may not list pods"));
    }
}
