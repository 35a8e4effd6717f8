package dev.careen.kube.client;

import static com.github.tomakehurst.wiremock.client.WireMock.absent;
import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.matchingJsonPath;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.careen.MockApi;
import dev.careen.kube.client.auth.ClusterLocator;
import dev.careen.kube.client.auth.KubeconfigContext;
import dev.careen.kube.meta.Address;
import dev.careen.kube.meta.Resource;
import dev.careen.util.StartupFailure;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest {
    private static final Address NODE = Resource.NODES.named("a");

    @RegisterExtension
    final MockApi server = new MockApi();

    @TempDir
    Path directory;

    private void acceptOnly(String token) {
        server.resetAll();
        server.stubFor(any(anyUrl()).willReturn(status(401)));
        server.stubFor(any(anyUrl())
                .withHeader("Authorization", equalTo("Bearer " + token))
                .willReturn(ok("{\"kind\": \"Node\"}")));
    }

    private Connection connect(Map<String, String> environment) {
        return Connection.open(MockApi.settings(""), environment, new SimpleMeterRegistry());
    }

    @Test
    void mergesSeveralFilesAndResolvesPathsAgainstEach() throws IOException {
        Path elsewhere = Files.createDirectory(directory.resolve("elsewhere"));
        Files.writeString(elsewhere.resolve("token"), "from-file\n");
        Path first = Files.writeString(directory.resolve("first"), """
                current-context: work
                contexts: [{name: work, context: {cluster: mock, user: mock, namespace: ops}}]
                """);
        Path second = Files.writeString(elsewhere.resolve("second"), server.kubeconfig("{tokenFile: token}"));
        acceptOnly("from-file");

        Connection connection = connect(Map.of(
                "KUBECONFIG",
                String.join(File.pathSeparator, directory + "/absent", first.toString(), second.toString())));

        assertThat(connection.asService().find(NODE)).isPresent();
        assertThat(connection.namespace()).isEqualTo("ops");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{tokenFile: token}", "{exec: {apiVersion: client.authentication.k8s.io/v1, command: ./plugin}}"
            })
    void picksUpARotatedToken(String user) throws IOException {
        Path token = Files.writeString(directory.resolve("token"), "old");
        Path plugin = Files.writeString(directory.resolve("plugin"), """
                #!/bin/sh
                test -n "$KUBERNETES_EXEC_INFO" || exit 1
                echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "'$(cat %s)'"}}'
                """.formatted(token));
        assertThat(plugin.toFile().setExecutable(true)).isTrue();
        acceptOnly("old");
        KubeApi api = server.connect(directory, user).asService();
        assertThat(api.find(NODE)).isPresent();

        Files.writeString(token, "new");
        acceptOnly("new");

        assertThat(api.find(NODE)).isPresent();
    }

    @Test
    void aCallerGetsNoneOfTheServicesCredentials() {
        acceptOnly("theirs");

        server.connect(directory, "{token: ours, as: root}").asCaller("theirs").get(NODE);

        server.verify(1, anyRequestedFor(anyUrl()).withHeader("Impersonate-User", absent()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            'users: [token: s3cret'                                     | is not valid YAML at line 1
            just words                                                  | is not a YAML mapping
            'contexts: []'                                              | sets no current-context
            'current-context: gone'                                     | has no context "gone"
            '{current-context: c, contexts: [{name: c, context: {cluster: k}}], clusters: [{name: k}]}' | No server
            """)
    void anUnusableKubeconfigIsNamed(String content, String cause) throws IOException {
        Path file = Files.writeString(directory.resolve("config"), content);

        assertThatThrownBy(() -> connect(Map.of("KUBECONFIG", file.toString())))
                .isInstanceOf(StartupFailure.class)
                .hasMessageContainingAll(file.toString(), cause)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void neverFallsBackToAnotherCluster() {
        assertThatThrownBy(() -> connect(Map.of("KUBECONFIG", directory + "/absent")))
                .hasMessageContaining("names no file");
        assertThatThrownBy(() -> connect(Map.of("HOME", directory.toString())))
                .hasMessageContaining("no cluster is configured");
    }

    @Test
    void inAPodItUsesTheMountedAccount() {
        var environment = Map.of(
                "HOME", directory.toString(), "KUBERNETES_SERVICE_HOST", "::1", "KUBERNETES_SERVICE_PORT", "6443");

        KubeconfigContext found = new ClusterLocator("", environment, directory).locate();

        assertThat(found.cluster().path("server").asString()).isEqualTo("https://[::1]:6443");
        assertThat(found.user().path("tokenFile").asString()).isEqualTo(directory + "/token");
    }

    @Test
    void aCallEndsAtItsDeadline() {
        server.stubFor(any(anyUrl()).willReturn(ok("{}").withFixedDelay(1500)));

        assertThatThrownBy(() ->
                        server.api(directory).within(Duration.ofMillis(100)).get(NODE))
                .isInstanceOfSatisfying(
                        ApiFailure.class,
                        failure -> assertThat(failure.status()).isEqualTo(ApiFailure.NO_ANSWER));
    }

    @Test
    void obeysRetryAfter() {
        server.stubFor(any(anyUrl())
                .willReturn(status(429).withHeader("Retry-After", "60").withBody("Too many requests")));
        KubeApi api = server.api(directory);

        assertThatThrownBy(() -> api.get(NODE)).hasMessageContaining("Too many requests");
        assertThatThrownBy(() -> api.get(NODE)).hasMessageContaining("asked for a pause");

        server.verify(1, anyRequestedFor(anyUrl()));
    }

    @Test
    void aDryDeleteSaysSoInItsBody() {
        acceptOnly("service");

        server.api(directory).dryRun(true).delete(NODE, DeleteOptions.ofUid("u"));

        server.verify(anyRequestedFor(anyUrl()).withRequestBody(matchingJsonPath("$.dryRun[0]", equalTo("All"))));
    }
}
