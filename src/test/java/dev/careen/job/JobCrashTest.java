package dev.careen.job;

import static dev.careen.sandbox.Support.waitFor;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.Launch;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@NeedsControlPlane
class JobCrashTest {
    private static final int PODS = 40;
    private static final int FAILURES = 10;

    @Test
    void countsEachPodOnceThroughAKill() {
        Launch launch = RunningCareen.on(Sandbox.shared())
                .with("--careen.jobs.enabled=true", "--careen.jobs.backoff=0", "--careen.lease.duration=3s");
        try (var batch = new Batch();
                var first = launch.fork()) {
            Fixture fixture = batch.fixture;
            batch.create("work", "completions: %d, parallelism: %<d, backoffLimit: 99".formatted(PODS));
            List<JsonNode> pods = batch.awaitRunning("work", PODS);

            // Frozen, it wakes to many ended pods at once, and is killed when it has let go of the first.
            try (var killer = fixture.kube().watch(fixture.path("pods"), (type, pod) -> {
                if (!pod.path("metadata").has("finalizers")) {
                    first.kill();
                }
            })) {
                first.freeze();
                IntStream.range(0, PODS).forEach(i -> fixture.finish(pods.get(i), i < FAILURES ? 1 : 0));
                first.thaw();
                waitFor("the kill", () -> !first.isAlive());
            }
            assertThat(fixture.kube().get(fixture.path("jobs/work")).at("/status/uncountedTerminatedPods"))
                    .as("pods half counted at the kill")
                    .isNotEmpty();

            try (var second = launch.start()) {
                batch.awaitRunning("work", FAILURES).forEach(pod -> fixture.finish(pod, 0));
                JsonNode status = batch.awaitCondition("work", "Complete");

                assertThat(status.path("succeeded").asInt()).isEqualTo(PODS);
                assertThat(status.path("failed").asInt()).isEqualTo(FAILURES);
                assertThat(fixture.pods())
                        .hasSize(PODS + FAILURES)
                        .noneMatch(pod -> pod.path("metadata").has("finalizers"));
            }
        }
    }
}
