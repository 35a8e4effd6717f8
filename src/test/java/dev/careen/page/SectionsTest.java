package dev.careen.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import dev.careen.sandbox.Support;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

@NeedsControlPlane
class SectionsTest extends InBrowser {
    @Test
    void keepsTheTokenInMemoryOnly() {
        signIn("nobody");
        browser.awaitText("#sign-in .problem", "UNAUTHENTICATED");
        browser.type("#token", Sandbox.ADMIN, Keys.ENTER);
        browser.awaitText("#map", "Cordoned");

        assertThat(browser.script("return localStorage.length + sessionStorage.length + document.cookie"
                        + " + location.search + location.hash + document.getElementById('token').value"))
                .isEqualTo("0");
        browser.click("#sign-out");
        browser.awaitText("#sign-in", "Sign in");
    }

    @Test
    void asksForNoTokenWhereNoneIsNeeded() {
        try (RunningCareen open =
                RunningCareen.on(Sandbox.shared()).with("--careen.auth=none").start()) {
            browser.open(open.uri("/"));
            browser.awaitText("#map", "Cordoned");
            assertThat(browser.find("#sign-in").isDisplayed()).isFalse();
            assertThat(browser.find("#sign-out").isDisplayed()).isFalse();
            leave();
        }
    }

    @Test
    void showsATenantItsQuotaAndWhyNothingElse() {
        try (Fixture shop = Sandbox.shared().fixture("tenant")) {
            shop.nodes("a");
            shop.deployment("web").cpu("500m").memory("512Mi").on("a").create();
            shop.apply("""
                    apiVersion: v1
                    kind: ResourceQuota
                    metadata: {name: compute}
                    spec: {hard: {requests.cpu: 2, requests.memory: 1Gi, pods: 1, count/widgets.example.com: 5}}
                    ---
                    apiVersion: rbac.authorization.k8s.io/v1
                    kind: Role
                    metadata: {name: tenant}
                    rules: [{apiGroups: [''], resources: [resourcequotas], verbs: [list]}]
                    ---
                    apiVersion: rbac.authorization.k8s.io/v1
                    kind: RoleBinding
                    metadata: {name: tenant}
                    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant}
                    subjects: [{kind: ServiceAccount, name: tenant}]
                    """);

            signIn(Sandbox.shared().serviceAccountToken(shop.namespace(), "tenant"));
            browser.awaitText("#nodes .problem", "may not list nodes");
            browser.awaitText("#maintenances .problem", "may not list maintenances");
            browser.awaitText("#webhooks .problem", "FORBIDDEN");
            browser.awaitText("#quotas .problem", "may not list resourcequotas");

            browser.type("#namespace", shop.namespace());
            browser.awaitText("[data-resource='requests.cpu']", "500m of 2", "25%");
            browser.awaitText("[data-resource='requests.memory']", "512Mi of 1Gi", "50%");
            browser.awaitText("[data-resource=pods]", "1 of 1", "full");
            browser.awaitText("[data-resource^=count]", "unknown of 5", "Not counted");
            browser.awaitCount("#quotas progress", 3);
            browser.awaitCount("#quotas .problem", 0);
        }
    }

    @Test
    void showsAWebhookWithItsBackends() {
        try (Fixture policy = Sandbox.shared().fixture("gate")) {
            policy.nodes("a");
            policy.deployment("gate").on("a", "a").create();
            policy.webhook("gate").create();
            Support.waitFor(
                    "the poller", () -> careen.get("admission/webhooks").text().contains(policy.nodeName("a")));

            signIn(Sandbox.ADMIN);
            browser.awaitText(
                    "#webhooks",
                    "Service " + policy.namespace() + "/gate",
                    "fails closed",
                    "2 backends, one node",
                    "on " + policy.nodeName("a"));
        }
    }

    @Test
    void followsTheColourScheme() {
        browser.open(careen.uri("/"));
        browser.prefer("dark");
        assertThat(brightness("background-color")).isLessThan(64);
        assertThat(brightness("color")).isGreaterThan(192);
        browser.prefer("light");
        assertThat(brightness("background-color")).isGreaterThan(192);
        assertThat(brightness("color")).isLessThan(64);
    }

    @Test
    void swaggerUiTakesATokenAndMakesACall() {
        browser.open(careen.uri("/swagger-ui.html"));
        browser.click("button.authorize");
        browser.type("#auth-bearer-value", Sandbox.ADMIN);
        browser.click(".auth-btn-wrapper .authorize");
        browser.click(".btn-done");
        browser.click("[id$='-getPoller'] .opblock-summary-control");
        browser.click("button.execute");
        browser.awaitText(".live-responses-table tbody", "200", "consecutiveFailures");
    }

    /** The green of an rgba() colour is a fair measure. */
    private int brightness(String property) {
        return Integer.parseInt(browser.find("body").getCssValue(property).split(", ", -1)[1]);
    }
}
