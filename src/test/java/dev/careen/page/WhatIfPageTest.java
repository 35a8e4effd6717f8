package dev.careen.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.kube.model.node.Node;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Sandbox;
import org.junit.jupiter.api.Test;

@NeedsControlPlane
class WhatIfPageTest extends InBrowser {

    @Test
    void asksAboutAZoneAndAboutTheChosenNodes() {
        try (Fixture shop = Sandbox.shared().fixture("whatif")) {
            shop.node("a").cpu("4").zone("east").create();
            shop.node("b").cpu("4").zone("west").create();
            shop.deployment("web").cpu("3").on("a", "b").create();
            signIn(Sandbox.ADMIN);
            browser.type("#filter", shop.namespace() + "-");
            browser.awaitText(tile(shop.nodeName("b")), "Blocked");
            assertThat(browser.find("#lose").isEnabled()).isFalse();

            browser.click(tile(shop.nodeName("b")));
            browser.type("#like", shop.nodeName("a"));
            browser.click("#remove");
            browser.awaitText("#answer .banner", "Safe", "removing " + shop.nodeName("b"), "no further node");

            browser.type("#added", "0");
            browser.awaitCount("#answer *", 0);
            browser.type("#which", shop.selector() + "," + Node.ZONE + "=east");
            browser.click("#lose");
            browser.awaitText("#answer .banner", "Blocked", "losing " + shop.nodeName("a"), "1 more node");
            browser.awaitText("#answer tbody tr", "Deployment " + shop.namespace() + "/web");
            browser.awaitText("#answer [data-code=NO_PLACE]", "fits on no node");
            assertThat(runCopied("#what-if-curl-copy")).contains("NO_PLACE");

            browser.type("#which", ",<b>x</b>");
            browser.click("#lose");
            browser.awaitText("#answer .problem", "labelSelector");
            browser.awaitCount("#answer b", 0);
            assertThat(shop.isCordoned("a")).isFalse();
        }
    }
}
