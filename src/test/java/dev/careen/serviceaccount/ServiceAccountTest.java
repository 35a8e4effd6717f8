package dev.careen.serviceaccount;

import static dev.careen.sandbox.Support.waitFor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.careen.kube.client.KubeApi;
import dev.careen.sandbox.ChartRoles;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Reply;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** On an API server without a service account controller. */
@NeedsControlPlane
class ServiceAccountTest {
    private static Sandbox sandbox;

    private final Fixture shop = withoutAccounts("shop");
    private final Fixture leaving = withoutAccounts("leaving");

    @BeforeAll
    static void start() {
        sandbox = Sandbox.options().apiServerOnly().start();
    }

    @AfterAll
    static void stop() {
        sandbox.close();
    }

    @Test
    void onRequestOnlyWhatIsMissingIsCreated() {
        String own =
                "{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}, automountServiceAccountToken: false}";
        JsonNode existing = shop.apply(own).get(0);
        leaving.kube().delete("/api/v1/namespaces/" + leaving.namespace());
        try (RunningCareen careen = RunningCareen.on(sandbox)
                .with("--careen.service-accounts.names=default,deployer")
                .start()) {
            assertThat(ours(careen.get("service-accounts"))).containsExactly("deployer MISSING");
            assertThat(ours(careen.post("service-accounts/ensure?dryRun=true"))).containsExactly("deployer CREATED");
            assertThat(careen.request("POST", "service-accounts/ensure")
                            .token(Sandbox.ALICE)
                            .send()
                            .status())
                    .isEqualTo(403);
            assertThat(accounts(shop)).containsExactly("default");

            assertThat(ours(careen.post("service-accounts/ensure"))).containsExactly("deployer CREATED");

            assertThat(careen.post("service-accounts/ensure").items()).isEmpty();
            assertThat(shop.kube().get(shop.path("serviceaccounts/default"))).isEqualTo(existing);
            assertThat(accounts(leaving)).isEmpty();
            assertLostRacesAreNoFailures(careen.bean(KubeApi.class));
        }
    }

    @Test
    void whenEnabledTheyFollowNewNamespacesAndComeBack() {
        RunningCareen careen = RunningCareen.using(
                        ChartRoles.kubeconfig(sandbox, "features.serviceAccounts.enabled=true"))
                .with("--careen.service-accounts.enabled=true", "--careen.service-accounts.names=builder")
                .start();
        try (careen) {
            waitFor("the namespaces that were there", () -> !accounts(shop).isEmpty());
            Fixture fresh = sandbox.fixture("fresh");
            waitFor("the new namespace", () -> accounts(fresh).contains("builder"));

            fresh.kube().delete(fresh.path("serviceaccounts/builder"));

            waitFor("the deleted account", () -> accounts(fresh).contains("builder"));
            assertThat(accounts(fresh)).containsExactly("builder", "default");
        }
    }

    @Test
    void aBadNameStopsTheStart() {
        assertThatThrownBy(() -> new ServiceAccountSettings(true, List.of("Not_A_Name")))
                .hasMessageContaining("careen.service-accounts.names");
    }

    private void assertLostRacesAreNoFailures(KubeApi api) {
        assertThat(new Account(shop.namespace(), "default").create(api)).isEmpty();
        assertThat(new Account(leaving.namespace(), "default").create(api)).isEmpty();
        assertThat(new Account("never", "default").create(api)).isEmpty();
    }

    private List<String> ours(Reply reply) {
        return reply.items().stream()
                .filter(item -> List.of(shop.namespace(), leaving.namespace())
                        .contains(item.path("namespace").asString()))
                .map(item ->
                        item.path("name").asString() + " " + item.path("state").asString())
                .toList();
    }

    private static Fixture withoutAccounts(String name) {
        Fixture fixture = sandbox.fixture(name);
        fixture.kube().delete(fixture.path("serviceaccounts/default"));
        return fixture;
    }

    private static List<String> accounts(Fixture fixture) {
        return fixture.kube().list(fixture.path("serviceaccounts")).stream()
                .map(Json::name)
                .toList();
    }
}
