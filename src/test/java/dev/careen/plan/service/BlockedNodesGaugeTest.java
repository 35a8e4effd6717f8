package dev.careen.plan.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The gauge counts every node, so it needs a cluster of its own. */
@NeedsControlPlane
class BlockedNodesGaugeTest {
    @Test
    void followsTheNodesThatABudgetBlocks() {
        try (Sandbox sandbox = Sandbox.options().start();
                Fixture shop = sandbox.fixture("gauge");
                RunningCareen careen = RunningCareen.on(sandbox)
                        .with("--careen.plan.gauge-interval=200ms")
                        .start()) {
            shop.nodes("a", "b", "c");
            shop.deployment("web").on("a", "b").create();
            shop.budget("web", "maxUnavailable: 0");
            awaitBlocked(careen, 2);

            shop.kube().delete(shop.path("poddisruptionbudgets/web"));
            awaitBlocked(careen, 0);
            assertThat(careen.metrics()).containsPattern("\ncareen_nodes_blocked_age_seconds \\d");
        }
    }

    private static void awaitBlocked(RunningCareen careen, int nodes) {
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(
                        () -> assertThat(careen.metrics()).contains("\ncareen_nodes_blocked %d.0\n".formatted(nodes)));
    }
}
