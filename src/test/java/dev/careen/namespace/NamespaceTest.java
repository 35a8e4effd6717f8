package dev.careen.namespace;

import static dev.careen.sandbox.Support.waitFor;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.ChartRoles;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Pods;
import dev.careen.sandbox.Reply;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** On an API server without a namespace controller, so that whatever happens is Careen's doing. */
@NeedsControlPlane
class NamespaceTest {
    private static final String HELD =
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: held, finalizers: [example.com/a, example.com/b]}}";
    private static final String BOTH = "removeFinalizers: [example.com/a, example.com/b]";

    private static Sandbox sandbox;
    private static RunningCareen careen;

    private final Fixture old = sandbox.fixture("old");
    private final String self = "/api/v1/namespaces/" + old.namespace();

    @BeforeAll
    static void start() {
        sandbox = Sandbox.options().apiServerOnly().start();
        sandbox.kube().apply("""
                {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
                 spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets},
                        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}""");
        careen = RunningCareen.using(ChartRoles.kubeconfig(sandbox, "replicas=1"))
                .start();
    }

    @AfterAll
    static void stop() {
        careen.close();
        sandbox.close();
    }

    @Test
    void aFinalizerIsReportedAndRemovedOnlyIfNamed() {
        old.apply(HELD + "\n---\n{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}");
        old.job("work").spec("suspend: true").submit();
        old.kube().delete(self);

        JsonNode report = careen.get(self + "/termination").ok();
        assertThat(report.path("remaining")).isEqualTo(Json.of("""
                [{resource: configmaps, name: held, finalizers: [example.com/a, example.com/b]},
                 {resource: jobs.batch, name: work, finalizers: []},
                 {resource: serviceaccounts, name: default, finalizers: []},
                 {resource: widgets.example.com, name: w, finalizers: []}]"""));
        assertThat(report.at("/causes/0").asString()).contains("example.com/a holds configmaps/held");

        JsonNode refused = refusal("removeFinalizers: [example.com/a]", "CONTENT_REMAINS");
        assertThat(refused.path("remaining"))
                .isEqualTo(Json.of("[{resource: configmaps, name: held, finalizers: [example.com/b]}]"));
        assertThat(refused.path("finalized").asBoolean()).isFalse();

        assertThat(finalize(BOTH).ok().path("phase").asString()).isEqualTo("Deleted");
        assertThat(old.kube().exists(self)).isFalse();
        assertThat(old.kube().list(old.path("configmaps"))).isEmpty();
        assertThat(finalize("{}").ok().path("finalized").asBoolean()).isTrue();
        assertThat(careen.get(self + "/termination").status()).isEqualTo(404);
    }

    @Test
    void anActiveNamespaceAndADryRunAreLeftAsTheyAre() {
        old.apply(HELD);
        pod("unscheduled", "{}");
        refusal("orphan: true", "NOT_TERMINATING");
        old.kube().delete(self);
        List<JsonNode> before = everything();

        assertThat(careen.post(self + "/finalize?dryRun=true").json().path("counts"))
                .isEqualTo(Json.of("configmaps: 1"));
        JsonNode trial = careen.post(self + "/finalize?dryRun=true", BOTH).ok();

        assertThat(trial.path("deleted")).isEqualTo(Json.of("{configmaps: 1, pods: 1, serviceaccounts: 1}"));
        assertThat(everything()).isEqualTo(before);
    }

    @Test
    void podsGoFirstAndAreGivenTheirGrace() {
        old.apply("{apiVersion: v1, kind: Secret, metadata: {name: key}}");
        pod("slow", "{nodeName: a, terminationGracePeriodSeconds: 600}");
        pod("done", "{nodeName: a, terminationGracePeriodSeconds: 900}");
        old.kube().patch(old.path("pods/done/status"), "status: {phase: Succeeded}");
        old.kube().delete(self);
        assertThat(careen.get(self + "/termination")
                        .ok()
                        .path("estimateSeconds")
                        .asInt())
                .isEqualTo(600);

        JsonNode refused = refusal("{}", "CONTENT_REMAINS");

        assertThat(refused.path("counts")).isEqualTo(Json.of("{pods: 1, secrets: 1, serviceaccounts: 1}"));
        assertThat(old.pods()).singleElement().matches(Pods::isTerminating);
        careen.post(self + "/pods/slow/force-delete").ok();
        assertThat(finalize("{}").ok().path("deleted")).isEqualTo(Json.of("{secrets: 1, serviceaccounts: 1}"));
    }

    @Test
    void orphanLetsTheNamespaceGoAndSaysWhatStaysBehind() {
        old.apply(HELD);
        old.kube().delete(self);

        assertThat(finalize("orphan: true").ok().at("/remaining/0/name").asString())
                .isEqualTo("held");

        assertThat(old.kube().exists(self)).isFalse();
        assertThat(old.kube().get(old.path("configmaps/held")).at("/metadata/finalizers"))
                .hasSize(2);
    }

    @Test
    void onlyTheGivenTokenIsDropped() {
        JsonNode tokens =
                Json.merge(Json.object(old.kube().get(self)), "spec: {finalizers: [kubernetes, example.com/z]}");
        old.kube().call("PUT", self + "/finalize", tokens).ok();
        old.kube().delete(self);

        JsonNode first = finalize("{}").ok();

        assertThat(first.path("finalizers")).isEqualTo(Json.of("[example.com/z]"));
        assertThat(first.at("/causes/0").asString()).contains("waits for example.com/z");
        finalize("token: example.com/z").ok();
        assertThat(old.kube().exists(self)).isFalse();
    }

    @Test
    void aNamespaceThatLostItsTokenBeforeItsDeletionIsFinishedToo() {
        old.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}");
        JsonNode bare = Json.merge(Json.object(old.kube().get(self)), "spec: {finalizers: []}");
        old.kube().call("PUT", self + "/finalize", bare).ok();
        old.kube().delete(self);
        assertThat(careen.get(self + "/termination").ok().path("phase").asString())
                .isEqualTo("Terminating");

        assertThat(finalize("{}").ok().path("deleted")).isEqualTo(Json.of("{configmaps: 1, serviceaccounts: 1}"));
        assertThat(old.kube().exists(self)).isFalse();
    }

    @Test
    void anAggregatedApiThatIsDownIsNamedAndBlocks() {
        String service = "/apis/apiregistration.k8s.io/v1/apiservices/v1.metrics.example.com";
        old.apply("""
                {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.metrics.example.com},
                 spec: {group: metrics.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1,
                        service: {namespace: default, name: gone}}}""");
        old.kube().delete(self);
        try {
            waitFor("discovery", () -> !unavailableApis().isEmpty());

            assertThat(refusal("{}", "CONTENT_UNKNOWN").path("unavailableApis"))
                    .isEqualTo(Json.of("[metrics.example.com/v1]"));
        } finally {
            old.kube().delete(service);
            waitFor("discovery", () -> unavailableApis().isEmpty());
        }
    }

    @Test
    void aCallerWhoCannotFinishDeletesNothingAndOneWhoCannotListIsRefused() {
        old.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}");
        old.kube().delete(self);
        grant("read", "{apiGroups: [''], resources: [namespaces, pods, configmaps], verbs: [get, list, delete]}");
        waitFor("the role", () -> asAlice().text().contains("namespaces/finalize"));
        assertThat(asAlice().status()).isEqualTo(403);
        assertThat(old.kube().list(old.path("configmaps"))).hasSize(1);

        grant("finalize", "{apiGroups: [''], resources: [namespaces/finalize], verbs: [update]}");
        waitFor("the role", () -> asAlice().status() != 403);

        assertThat(asAlice().text()).contains("CONTENT_UNKNOWN", "\"resource\":\"secrets\"");
        assertThat(old.kube().exists(self)).isTrue();
    }

    @Test
    void aSlipInTheBodyIsRefused() {
        for (String body :
                List.of("removeFinalizers: ['*']", "removeFinalizers: [null]", "token: ''", "orphans: true")) {
            assertThat(finalize(body).status()).as(body).isEqualTo(400);
        }
    }

    private Reply finalize(String body) {
        return careen.post(self + "/finalize", body);
    }

    private Reply asAlice() {
        return careen.request("POST", self + "/finalize").token(Sandbox.ALICE).send();
    }

    private JsonNode refusal(String body, String code) {
        Reply reply = finalize(body);
        assertThat(reply.status() + " " + reply.json().path("code").asString(""))
                .isEqualTo("409 " + code);
        return reply.json();
    }

    private JsonNode unavailableApis() {
        return careen.get(self + "/termination").ok().path("unavailableApis");
    }

    private List<JsonNode> everything() {
        return List.of(
                old.kube().get(self), Json.of(old.pods()), Json.of(old.kube().list(old.path("configmaps"))));
    }

    private void pod(String name, String spec) {
        JsonNode full = Json.merge(Json.object("containers: [{name: a, image: b}]"), spec);
        old.kube().post(old.path("pods"), "{metadata: {name: %s}, spec: %s}".formatted(name, full));
    }

    private void grant(String name, String rule) {
        old.kube().apply("""
                {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %s}, rules: [%s]}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %1$s},
                 roleRef: {kind: ClusterRole, name: %1$s}, subjects: [{kind: User, name: alice}]}""".formatted(name, rule));
    }
}
