package dev.careen.admission.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.time.Instant;
import org.junit.jupiter.api.Test;

@NeedsControlPlane
class AdmissionRoutesTest {
    private final RunningCareen careen = RunningCareen.shared();

    @Test
    void showsAWebhookWithItsBackendsAndTagsTheConfiguration() {
        try (Fixture shop = Sandbox.shared().fixture("hooks")) {
            String before = careen.get("admission/configuration").header("ETag");
            shop.nodes("a");
            shop.deployment("hook").on("a").create();
            String configuration = shop.webhook("hook").create().configuration();

            await().untilAsserted(() -> assertThat(
                            careen.get("admission/webhooks").items())
                    .filteredOn(item -> item.path("configuration").asString().equals(configuration))
                    .singleElement()
                    .satisfies(item -> {
                        assertThat(item.at("/backends/0/node").asString("")).isEqualTo(shop.nodeName("a"));
                        assertThat(Instant.parse(item.path("caExpiry").asString()))
                                .isInTheFuture();
                    }));
            assertThat(readUnless(before)).isEqualTo(200);
            assertThat(readUnless(careen.get("admission/configuration").header("ETag")))
                    .isEqualTo(304);
        }
    }

    private int readUnless(String tag) {
        return careen.request("GET", "admission/configuration")
                .header("If-None-Match", tag)
                .send()
                .status();
    }
}
