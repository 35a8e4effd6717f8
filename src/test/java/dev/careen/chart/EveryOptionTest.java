package dev.careen.chart;

import static dev.careen.maintenance.TestDrain.eventually;
import static dev.careen.sandbox.Support.waitFor;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Credential;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Pods;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import dev.careen.sandbox.SimulatedHosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** With the options on, the API server takes what the chart renders, and each feature works with the role that it gets. */
@NeedsControlPlane
class EveryOptionTest {
    private static Installation chart;
    private static RunningCareen careen;

    @BeforeAll
    static void install() throws IOException {
        chart = new Installation(Sandbox.options().controllers("*,-resourcequota-controller"));
        chart.apply(Files.readString(Path.of("src/test/resources/sandbox/every-option.yaml")));
        // Without these, a plan finds that the chart's own pods could not be replaced.
        Stream.of("careen-tls", "pull")
                .forEach(
                        name -> chart.kube.post(Installation.NAMESPACE + "/secrets", "metadata: {name: " + name + "}"));
        Path secret = mountSecret("first");
        for (String file : List.of("tls.crt", "tls.key")) {
            Files.createSymbolicLink(secret.resolve(file), Path.of("..data", file));
        }
        careen = chart.pod().unready().start();
    }

    @AfterAll
    static void stop() {
        if (careen != null) {
            careen.close();
        }
        if (chart != null) {
            chart.close();
        }
    }

    @Test
    void aDeclaredPriorityClassIsCreated() {
        String path = "/apis/scheduling.k8s.io/v1/priorityclasses/highest";
        waitFor("the class", () -> chart.kube.exists(path));

        assertThat(chart.kube.get(path).path("value").asInt()).isEqualTo(1_000_000_000);
    }

    @Test
    void deleteAfterTakesAPodPastItsBudget() {
        try (Fixture shop = chart.sandbox.fixture("delete")) {
            shop.nodes("a", "b");
            shop.deployment("cart").on("a").create();
            shop.budget("cart", "minAvailable: 1");

            shop.apply("""
                    apiVersion: careen.dev/v1
                    kind: Maintenance
                    metadata: {name: forced}
                    spec: {nodes: [%s], deleteAfter: 100ms, accept: [BUDGET_NEVER_ALLOWS]}
                    """.formatted(shop.nodeName("a")));

            eventually(() ->
                    assertThat(shop.podsOn("a")).as(EveryOptionTest::waits).isEmpty());
        }
    }

    private static String waits() {
        return chart.kube
                .get(Installation.MAINTENANCES)
                .findValuesAsString("message")
                .toString();
    }

    @Test
    void aTriggerRunsARunbookOnANodeThatCareenRunsOn() {
        try (Fixture shop = chart.sandbox.fixture("steps");
                var hosts = new SimulatedHosts(chart.kube, shop.namespace(), Duration.ofMillis(500))) {
            shop.nodes("a", "b");
            eventually(() -> assertThat(chart.awaitPods("server", 2))
                    .allMatch(pod -> Pods.node(pod).startsWith(shop.namespace())));
            String node = Pods.node(chart.awaitPods("server", 2).get(0));
            chart.kube.patch(shop.nodePath(node), "metadata: {labels: {due: now}}");
            shop.apply("""
                    {apiVersion: v1, kind: ConfigMap, metadata: {name: gate}}
                    ---
                    {apiVersion: careen.dev/v1, kind: Runbook, metadata: {name: boot}, spec: {drained: [
                      {name: gate, condition: {apiVersion: v1, kind: ConfigMap, namespace: %s, name: gate, cel: "true"}},
                      {name: reboot, reboot: {}}]}}
                    ---
                    {apiVersion: careen.dev/v1, kind: Trigger, metadata: {name: due},
                     spec: {when: {label: {key: due}}, maintenance: {runbook: boot, expireAfter: 1s}}}
                    """.formatted(shop.namespace()));

            eventually(() -> assertThat(chart.kube.list("/apis/batch/v1/namespaces/careen-steps/jobs"))
                    .as(EveryOptionTest::waits)
                    .isNotEmpty());
            eventually(
                    () -> assertThat(chart.kube.list(Installation.MAINTENANCES + "?labelSelector=careen.dev/trigger"))
                            .as(EveryOptionTest::waits)
                            .isEmpty());
            assertThat(hosts.runs()).containsExactly("reboot " + node);
        }
    }

    @Test
    void quotasAreReplenishedForEveryKindThatTheValuesAllow() {
        try (Fixture shop = chart.sandbox.fixture("quota")) {
            shop.apply("{apiVersion: v1, kind: Secret, metadata: {name: key}}");

            shop.quota("counts", "hard: {secrets: 5, configmaps: 5, count/ingresses.networking.k8s.io: 5}");

            shop.awaitStatus(
                    shop.path("resourcequotas/counts"),
                    status -> status.at("/used/secrets").asString().equals("1"));
        }
    }

    @Test
    void accountsAreCreatedAndFinishedPodsCollected() {
        try (Fixture shop = chart.sandbox.fixture("upkeep")) {
            shop.nodes("a");
            shop.pod("done").on("a").create();

            shop.finish(shop.pods("done").get(0), 0);

            waitFor("the account", () -> chart.kube.exists(shop.path("serviceaccounts/builder")));
            waitFor("the pod's removal", () -> shop.pods().isEmpty());
        }
    }

    @Test
    void aManagedJobRunsToItsEnd() {
        try (Fixture shop = chart.sandbox.fixture("jobs")) {
            shop.nodes("a");

            shop.job("task")
                    .spec("managedBy: careen.dev/jobs")
                    .phase("Succeeded")
                    .submit();

            assertThat(shop.awaitStatus(shop.path("jobs/task"), status -> status.has("completionTime"))
                            .path("succeeded")
                            .asInt())
                    .isOne();
        }
    }

    @Test
    void aRotatedCertificateIsServedWithoutARestart() throws IOException {
        Certificate first = served();

        mountSecret("second");

        waitFor("the new certificate", () -> !served().equals(first));
    }

    /** As a kubelet does: a new directory, and then one link swapped. */
    private static Path mountSecret(String version) throws IOException {
        Path secret = chart.sandbox.directory().resolve("tls");
        Path data = Files.createDirectories(secret.resolve(".." + version));
        Credential credential = chart.sandbox.authority().issue("CN=" + version, "localhost");
        Files.writeString(data.resolve("tls.crt"), credential.certificatePem());
        Files.writeString(data.resolve("tls.key"), credential.keyPem());
        Path link = Files.createSymbolicLink(secret.resolve("..data_tmp"), data.getFileName());
        Files.move(link, secret.resolve("..data"), ATOMIC_MOVE);
        return secret;
    }

    private static Certificate served() throws IOException {
        var sockets = chart.sandbox.authority().trusting().getSocketFactory();
        try (SSLSocket socket = (SSLSocket) sockets.createSocket("127.0.0.1", careen.port())) {
            return socket.getSession().getPeerCertificates()[0];
        }
    }
}
