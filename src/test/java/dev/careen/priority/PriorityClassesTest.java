package dev.careen.priority;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import org.junit.jupiter.api.Test;

@NeedsControlPlane
class PriorityClassesTest {
    @Test
    void reportsWhatDiffersOrFailsAndGoesOnWithTheRest() {
        try (Sandbox sandbox = Sandbox.options().apiServerOnly().crds(false).start()) {
            sandbox.kube().apply("""
                    {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: batch}, value: 5, globalDefault: true}
                    """);
            String declare = "--careen.priority.classes";
            try (RunningCareen careen = RunningCareen.on(sandbox)
                    .with(declare + "[0].name=batch", declare + "[0].value=10")
                    .with(declare + "[1].name=usual", declare + "[1].value=20", declare + "[1].global-default=true")
                    .with(declare + "[2].name=web", declare + "[2].value=30")
                    .start()) {
                await().untilAsserted(() -> assertThat(
                                careen.get("priority-classes").items())
                        .extracting(item -> item.path("name").asString() + " "
                                + item.path("state").asString())
                        .contains("batch DIFFERENT", "usual MISSING", "web PRESENT", "system-node-critical PRESENT"));
                sandbox.kube().delete("/apis/scheduling.k8s.io/v1/priorityclasses/web");

                assertThat(careen.post("priority-classes/bootstrap?dryRun=true").items())
                        .extracting(item -> item.path("name").asString() + " "
                                + item.path("outcome").asString() + " "
                                + item.path("message").asString(""))
                        .contains(
                                "web CREATED ",
                                "usual FAILED usual cannot be the global default while batch is",
                                "batch DIFFERENT value is 5, not the declared 10; globalDefault is true, not the declared false");
                assertThat(sandbox.kube().exists("/apis/scheduling.k8s.io/v1/priorityclasses/web"))
                        .isFalse();
            }
        }
    }
}
