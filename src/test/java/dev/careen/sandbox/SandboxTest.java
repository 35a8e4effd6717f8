package dev.careen.sandbox;

import static dev.careen.sandbox.Support.waitFor;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Other tests draw their conclusions from the sandbox, so what it promises is checked here. */
@NeedsControlPlane
class SandboxTest {
    private Sandbox sandbox;
    private Fixture fixture;

    @BeforeEach
    void createNodes() {
        sandbox = Sandbox.shared();
        fixture = sandbox.fixture("sandbox");
        fixture.nodes("a", "b");
    }

    @AfterEach
    void removeThem() {
        if (fixture != null) {
            fixture.close();
        }
    }

    @Test
    void controllersAdoptPlacedPodsAndReplaceThemElsewhere() {
        fixture.deployment("web").on("a", "a", "b").create();
        fixture.statefulSet("db").on("b", "a").create();
        fixture.job("batch").on("a").create();
        fixture.daemonSet("agent").create();
        assertThat(fixture.podsOn("a"))
                .extracting(pod -> pod.at("/metadata/ownerReferences/0/kind").asString())
                .containsExactlyInAnyOrder("ReplicaSet", "ReplicaSet", "StatefulSet", "Job", "DaemonSet");
        assertThat(fixture.kube().list(fixture.path("replicasets"))).hasSize(1);

        fixture.setCordoned("a", true);
        fixture.podsOn("a").forEach(pod -> evict(pod, "").ok());

        waitFor("the DaemonSet's pod alone", () -> fixture.podsOn("a").size() == 1);
        waitFor("replacements", () -> fixture.readyPods("web") == 3 && fixture.readyPods("db") == 2);
    }

    @Test
    void theDefaultAdmissionPluginsAreOn() {
        String pod = "{metadata: {name: p}, spec: {serviceAccountName: absent, containers: [{name: a, image: b}]}}";

        assertThat(fixture.kube().call("POST", fixture.path("pods"), pod).text())
                .contains("error looking up service account");
        assertThat(fixture.kube()
                        .post("/api/v1/nodes?dryRun=All", "metadata: {name: new}")
                        .at("/spec/taints/0/key")
                        .asString())
                .isEqualTo("node.kubernetes.io/not-ready");
        assertThat(fixture.getNode("a").at("/spec/taints")).isEmpty();
    }

    @Test
    void aBudgetNoticesAnUnreadyPod() {
        fixture.deployment("web").on("a", "b").create();
        fixture.budget("web", "minAvailable: 1");
        assertThat(evict(fixture.podsOn("a").get(0), "?dryRun=All").status()).isEqualTo(201);

        fixture.setReady("web", "b", false);

        assertThat(evict(fixture.podsOn("a").get(0), "").status()).isEqualTo(429);
    }

    @Test
    void anOutageIsRecorded() {
        fixture.deployment("web").neverReady().on("a").create();
        fixture.service("web");
        Outages outages = fixture.outages("web");
        assertThat(outages.readyNow()).isOne();

        evict(fixture.pods("web").get(0), "").ok();

        waitFor("the outage", () -> outages.count() == 1);
    }

    @Test
    void aWebhookDeniesAndFailsWithoutBackends() {
        fixture.deployment("hook").on("b").create();
        fixture.pod("guest").on("a").create();
        JsonNode guest = fixture.pods("guest").get(0);
        Webhook webhook = fixture.webhook("hook")
                .covering("pods/eviction")
                .deny(429, "migrating")
                .create();

        Reply denied = evict(guest, "");
        assertThat(denied.status()).isEqualTo(429);
        assertThat(denied.text()).contains("migrating");

        webhook.allow();
        fixture.setReady("hook", "b", false);
        assertThat(evict(guest, "").status()).isEqualTo(500);

        fixture.setReady("hook", "b", true);
        assertThat(evict(guest, "").status()).isEqualTo(201);
        assertThat(webhook.requests()).hasSizeGreaterThanOrEqualTo(3);
    }

    @Test
    void podsOnADeadNodeStayUntilItRevives() {
        fixture.pod("stuck").on("a").create();
        fixture.pod("free").on("b").create();
        fixture.setDead("a", true);

        fixture.kube().delete(fixture.path("pods/stuck"));
        fixture.kube().delete(fixture.path("pods/free"));
        waitFor("the live node's pod", () -> fixture.podsOn("b").isEmpty());
        assertThat(fixture.podsOn("a")).hasSize(1);

        fixture.setDead("a", false);
        waitFor("the revived node's pod", () -> fixture.pods().isEmpty());
    }

    @Test
    void aPodEndsWithItsExitCode() {
        fixture.pod("task")
                .annotation(Kubelets.EXIT_CODE, "42")
                .annotation(Kubelets.RUN_FOR, "0.1")
                .create();

        JsonNode status = fixture.awaitStatus(
                fixture.path("pods/task"), now -> now.path("phase").asString().equals("Failed"));

        assertThat(status.at("/containerStatuses/0/state/terminated/exitCode").asInt())
                .isEqualTo(42);
    }

    @Test
    void eachKubeconfigLogsInAsItsUser() {
        String account = sandbox.serviceAccountToken(fixture.namespace(), "robot");

        assertThat(userOf(sandbox.kubeconfig(Sandbox.ALICE))).isEqualTo("alice");
        assertThat(userOf(sandbox.certificateKubeconfig())).isEqualTo("certified");
        assertThat(userOf(sandbox.kubeconfig(account))).endsWith(fixture.namespace() + ":robot");
    }

    private String userOf(Path kubeconfig) {
        return sandbox.kubectl("--kubeconfig=" + kubeconfig, "auth", "whoami", "-ojsonpath={.status.userInfo.username}")
                .ok();
    }

    private Reply evict(JsonNode pod, String query) {
        Map<String, ?> eviction =
                Map.of("apiVersion", "policy/v1", "kind", "Eviction", "metadata", Map.of("name", Json.name(pod)));
        return fixture.kube().call("POST", Pods.path(pod) + "/eviction" + query, eviction);
    }
}
