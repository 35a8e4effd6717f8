package dev.careen.web.auth;

import static dev.careen.sandbox.Support.waitFor;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Reply;
import dev.careen.sandbox.Request;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@NeedsControlPlane
class AccessTest {
    private final Sandbox sandbox = Sandbox.shared();

    @Test
    void everyRouteRefusesStrangersAndThoseWithoutRights() {
        RunningCareen careen = RunningCareen.shared();
        Map<String, List<Integer>> answers = new TreeMap<>();
        try (Fixture pool = sandbox.fixture("access")) {
            String node = pool.nodes("a").get(0);
            String token = nobody(pool);
            careen.get("/v3/api-docs")
                    .ok()
                    .path("paths")
                    .forEachEntry((template, methods) -> methods.forEachEntry((method, operation) -> {
                        Request request =
                                careen.request(method.toUpperCase(Locale.ROOT), template.replaceAll("\\{\\w+}", node));
                        if (operation.at("/requestBody/required").asBoolean(false)) {
                            request.json(
                                    method.equals("patch")
                                            ? "accept: []"
                                            : template.endsWith("collect") ? "{}" : "nodes: [" + node + "]");
                        }
                        answers.put(
                                method + " " + template,
                                List.of(
                                        request.anonymous().send().status(),
                                        request.token("wrong").send().status(),
                                        request.token(token).send().status()));
                    }));
            assertThat(pool.isCordoned("a")).isFalse();
            assertThat(careen.request("GET", "/actuator/prometheus")
                            .token(token)
                            .send()
                            .status())
                    .isEqualTo(403);
        }
        assertThat(answers)
                .hasSizeGreaterThan(20)
                .allSatisfy((route, statuses) -> assertThat(statuses).as(route).containsExactly(401, 401, 403));
    }

    @Test
    void aCallerWhoMayUpdateNodesButNotPatchThemCordonsByReplacing() {
        try (Fixture pool = sandbox.fixture("replace")) {
            String node = "nodes/" + pool.nodes("a").get(0);
            String token = nobody(pool);
            grant(pool, "{apiGroups: [''], resources: [nodes], verbs: [get, update]}");
            Function<String, Integer> post = route -> RunningCareen.shared()
                    .request("POST", node + route)
                    .token(token)
                    .send()
                    .status();

            waitFor("the right", () -> post.apply("/cordon?dryRun=true") == 200);
            assertThat(pool.isCordoned("a")).isFalse();
            assertThat(post.apply("/cordon")).isEqualTo(200);
            assertThat(pool.isCordoned("a")).isTrue();
            assertThat(post.apply("/uncordon")).isEqualTo(200);
            assertThat(pool.isCordoned("a")).isFalse();
            assertThat(pool.getNode("a").at("/metadata/annotations").toString()).doesNotContain("careen");
        }
    }

    private String nobody(Fixture fixture) {
        fixture.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: caller}}");
        return sandbox.serviceAccountToken(fixture.namespace(), "caller");
    }

    private static void grant(Fixture fixture, String rule) {
        fixture.apply("""
                {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %1$s}, rules: [%2$s]}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRoleBinding
                metadata: {name: %1$s}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %1$s}
                subjects: [{kind: ServiceAccount, namespace: %1$s, name: caller}]
                """.formatted(fixture.namespace(), rule));
    }

    @Test
    void theRightToCreateMaintenancesDelegatesDrainingButNotDeleting() {
        RunningCareen careen = RunningCareen.shared();
        try (Fixture pool = sandbox.fixture("delegate")) {
            String node = pool.nodes("a").get(0);
            String token = nobody(pool);
            grant(pool, "{apiGroups: [careen.dev], resources: [maintenances], verbs: [create]}");
            await().until(() -> careen.request("GET", "nodes/" + node + "/plan")
                    .token(token)
                    .send()
                    .succeeded());

            Reply forceful = careen.request("POST", "maintenances")
                    .token(token)
                    .json("{nodes: [%s], deleteAfter: 1s}".formatted(node))
                    .send();
            Reply plain = careen.request("POST", "maintenances?wait=60s")
                    .token(token)
                    .json("nodes: [%s]".formatted(node))
                    .send();

            assertThat(forceful.status()).isEqualTo(403);
            assertThat(forceful.text()).contains("may not delete pods");
            assertThat(plain.ok().path("phase").asString()).isEqualTo("Drained");
            assertThat(careen.get("nodes/" + node).ok().at("/cordon/by").asString())
                    .endsWith(":caller");
        }
    }

    @Test
    void aCallerGainsNothingFromTheServicesCertificate() {
        try (Fixture pool = sandbox.fixture("certificate");
                RunningCareen careen = RunningCareen.on(sandbox)
                        .kubeconfig(sandbox.certificateKubeconfig())
                        .start()) {
            String node = pool.nodes("a").get(0);
            String token = nobody(pool);
            grant(pool, "{apiGroups: [''], resources: [nodes], verbs: [get, list]}");
            await().until(() ->
                    careen.request("GET", "nodes/" + node).token(token).send().succeeded());

            Reply reply = careen.request("POST", "nodes/" + node + "/cordon")
                    .token(token)
                    .send();

            assertThat(reply.status()).isEqualTo(403);
            assertThat(reply.text()).contains("cannot patch nodes");
        }
    }

    @Test
    void withoutAuthenticationOnlyLocalPagesMayCall() throws IOException {
        try (RunningCareen careen =
                        RunningCareen.on(sandbox).with("--careen.auth=none").start();
                Socket socket = new Socket(InetAddress.getLoopbackAddress(), careen.port())) {
            String own = "http://127.0.0.1:" + careen.port();
            socket.getOutputStream()
                    .write("GET /api/v1/nodes HTTP/1.0\r\nHost: rebound.example\r\n\r\n".getBytes(UTF_8));

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .contains(" 403", "FOREIGN_ORIGIN");
            assertThat(Stream.of(own, "https://other.example", "http://127.0.0.1:1", "null")
                            .map(origin -> careen.request("GET", "nodes")
                                    .anonymous()
                                    .header("Origin", origin)
                                    .send()
                                    .status()))
                    .containsExactly(200, 403, 403, 403);
        }
    }

    @Test
    void healthIsOpenButHasNoDetails() {
        JsonNode health = RunningCareen.shared()
                .request("GET", "/actuator/health")
                .anonymous()
                .send()
                .ok();

        assertThat(health.at("/components/configPoller").toString()).isEqualTo("{\"status\":\"UP\"}");
    }
}
