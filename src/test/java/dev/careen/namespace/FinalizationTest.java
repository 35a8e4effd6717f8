package dev.careen.namespace;

import static com.github.tomakehurst.wiremock.client.WireMock.absent;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.delete;
import static com.github.tomakehurst.wiremock.client.WireMock.deleteRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.jsonResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.matchingJsonPath;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.put;
import static com.github.tomakehurst.wiremock.client.WireMock.putRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.github.tomakehurst.wiremock.client.MappingBuilder;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.junit5.WireMockExtension;
import com.github.tomakehurst.wiremock.matching.RequestPatternBuilder;
import com.github.tomakehurst.wiremock.stubbing.Scenario;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.ClusterSettings;
import dev.careen.kube.client.Connection;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.sandbox.Json;
import dev.careen.web.problem.Problems;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.ErrorResponseException;

/** The races and faults that a real API server will not produce on demand. */
class FinalizationTest {
    private static final String SELF = "/api/v1/namespaces/old";
    private static final String MAPS = SELF + "/configmaps";
    private static final String LATER = "later";

    @RegisterExtension
    static final WireMockExtension server = WireMockExtension.newInstance()
            .options(options().dynamicPort().bindAddress("127.0.0.1"))
            .build();

    private KubeApi api;
    private ParallelCalls parallel;

    @BeforeEach
    void anEmptyTerminatingNamespace(@TempDir Path directory) throws IOException {
        Path kubeconfig = Files.writeString(directory.resolve("config"), """
                current-context: mock
                contexts: [{name: mock, context: {cluster: mock, user: mock}}]
                clusters: [{name: mock, cluster: {server: "http://127.0.0.1:%d"}}]
                users: [{name: mock, user: {token: mock}}]
                """.formatted(server.getPort()));
        var settings = new ClusterSettings(kubeconfig.toString(), "", Duration.ofMinutes(1), 2, Duration.ofSeconds(5));
        api = Connection.open(settings, Map.of(), new SimpleMeterRegistry()).asService();
        parallel = new ParallelCalls(settings);
        server.stubFor(get("/apis").willReturn(json("kind: APIGroupDiscoveryList")));
        server.stubFor(get("/api").willReturn(json("""
                {kind: APIGroupDiscoveryList, items: [{versions: [{version: v1, resources: [
                  {resource: configmaps, scope: Namespaced, verbs: [list, delete]}]}]}]}""")));
        server.stubFor(get(urlPathEqualTo(MAPS)).willReturn(json("{metadata: {}, items: []}")));
        server.stubFor(get(SELF).willReturn(namespace("first", "Terminating")));
        server.stubFor(put(anyUrl()).willReturn(namespace("first", "Terminating")));
    }

    @Test
    void correctsThePhase() {
        server.stubFor(get(SELF).willReturn(namespace("first", "Active")));

        assertThat(run().finalized()).isTrue();
        server.verify(putRequestedFor(urlPathEqualTo(SELF + "/status"))
                .withRequestBody(matchingJsonPath("$.status.phase", equalTo("Terminating"))));
    }

    @Test
    void aConflictIsRetriedWithWhatIsThereNow() {
        server.stubFor(once(realFinalize()).willReturn(status(409)));
        server.stubFor(afterwards(get(SELF)).willReturn(namespace("first", "Terminating", "example.com/new")));

        assertThat(run().finalized()).isTrue();
        server.verify(2, realFinalizes());
        server.verify(
                1,
                realFinalizes().withRequestBody(matchingJsonPath("$.spec.finalizers[0]", equalTo("example.com/new"))));
    }

    @Test
    void endlessConflictsAreGivenUp() {
        server.stubFor(realFinalize().willReturn(status(409)));

        assertThatExceptionOfType(ApiFailure.class).isThrownBy(this::run).matches(ApiFailure::isConflict);
        assertThat(server.findAll(realFinalizes())).hasSizeBetween(2, 20);
    }

    @Test
    void aNamespaceThatIsReplacedBeforeTheRetryIsNotFinalized() {
        server.stubFor(once(realFinalize()).willReturn(status(409)));
        server.stubFor(afterwards(get(SELF)).willReturn(namespace("second", "Terminating")));

        assertRefused("NAMESPACE_REPLACED");
        server.verify(1, realFinalizes());
    }

    @Test
    void theContentOfANamespaceThatTookTheNameIsNotDeleted() {
        server.stubFor(once(get(urlPathEqualTo(MAPS))).willReturn(oneConfigMap()));
        server.stubFor(afterwards(get(SELF)).willReturn(namespace("second", "Active")));

        assertRefused("NAMESPACE_REPLACED");
        server.verify(0, deleteRequestedFor(anyUrl()));
    }

    @Test
    void aNamespaceThatGoesMeanwhileIsASuccess() {
        server.stubFor(once(realFinalize()).willReturn(status(404)));
        server.stubFor(afterwards(get(SELF)).willReturn(status(404)));

        assertThat(run()).returns(true, Termination::finalized).returns("Deleted", Termination::phase);
    }

    @Test
    void aDeleteThatIsRefusedIsReported() {
        server.stubFor(get(urlPathEqualTo(MAPS)).willReturn(oneConfigMap()));
        server.stubFor(delete(anyUrl()).willReturn(jsonResponse("{\"message\": \"the webhook denied it\"}", 400)));

        assertThat(assertRefused("CONTENT_REMAINS").getBody().getDetail()).contains("the webhook denied it");
        server.verify(deleteRequestedFor(urlPathEqualTo(MAPS + "/c"))
                .withRequestBody(matchingJsonPath("$.preconditions.uid", equalTo("c1"))));
    }

    @Test
    void whatCannotBeListedOrDiscoveredIsNotTakenForEmpty() {
        server.stubFor(get(urlPathEqualTo(MAPS)).willReturn(status(500)));
        assertRefused("CONTENT_UNKNOWN");

        server.stubFor(get("/api").willReturn(json("kind: APIVersions")));
        assertThatExceptionOfType(ApiFailure.class).isThrownBy(this::run);
        server.verify(0, realFinalizes());
    }

    private Termination run() {
        return new Finalization(api, parallel, Clock.systemUTC(), "old", FinalizeRequest.PLAIN).run();
    }

    private ErrorResponseException assertRefused(String code) {
        return assertThatExceptionOfType(ErrorResponseException.class)
                .isThrownBy(this::run)
                .returns(code, Problems::codeOf)
                .actual();
    }

    private static MappingBuilder realFinalize() {
        return put(urlPathEqualTo(SELF + "/finalize")).withQueryParam("dryRun", absent());
    }

    private static RequestPatternBuilder realFinalizes() {
        return putRequestedFor(urlPathEqualTo(SELF + "/finalize")).withQueryParam("dryRun", absent());
    }

    private static MappingBuilder once(MappingBuilder request) {
        return request.inScenario("race").whenScenarioStateIs(Scenario.STARTED).willSetStateTo(LATER);
    }

    private static MappingBuilder afterwards(MappingBuilder request) {
        return request.inScenario("race").whenScenarioStateIs(LATER);
    }

    private static ResponseDefinitionBuilder oneConfigMap() {
        return json("{metadata: {}, items: [{metadata: {namespace: old, name: c, uid: c1}}]}");
    }

    private static ResponseDefinitionBuilder namespace(String uid, String phase, String... otherTokens) {
        return json("""
                {metadata: {name: old, uid: %s, deletionTimestamp: "2020-01-01T00:00:00Z"},
                 status: {phase: %s}, spec: {finalizers: [kubernetes, %s]}}""".formatted(uid, phase, String.join(", ", otherTokens)));
    }

    private static ResponseDefinitionBuilder json(String yaml) {
        return okJson(Json.of(yaml).toString());
    }
}
