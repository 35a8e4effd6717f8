package dev.careen.maintenance;

import static dev.careen.maintenance.TestDrain.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Helm does not upgrade CRDs, so Careen may meet the last release's, and no Runbook or Trigger at all. */
@NeedsControlPlane
class EarlierCrdTest {
    @Test
    void aPlainMaintenanceWorksAndANewFieldIsRefusedNotDropped() throws IOException {
        try (Sandbox sandbox = Sandbox.options().apiServerOnly().crds(false).start()) {
            sandbox.kube().apply(Files.readString(Path.of("src/test/resources/releases/b7ff76e/crd.yaml")));
            eventually(() -> assertThat(sandbox.kube().exists("/apis/careen.dev/v1/maintenances"))
                    .isTrue());
            try (RunningCareen careen = RunningCareen.on(sandbox).start();
                    Fixture shop = sandbox.fixture("earlier")) {
                var drain = new TestDrain(careen, shop);
                String both = "nodes: " + shop.nodes("a", "b");

                assertThat(drain.submit("paused: true").text()).contains("unknown field", "spec.paused");
                assertThat(drain.submit("runbook: patch").status()).isEqualTo(400);
                drain.start(both)
                        .nodesReach("DQ")
                        .release("a")
                        .nodesReach("RD")
                        .release("b")
                        .reaches("Completed");

                assertThat(careen.get(drain.path() + "/report").ok().findValuesAsString("outcome"))
                        .containsOnly("Unknown");
                assertThat(drain.marksOn("a") + drain.marksOn("b")).isEmpty();
            }
        }
    }
}
