package dev.careen.realnodes;

import static dev.careen.sandbox.Support.waitFor;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Drained must mean that the containers have had their time, and have ended. */
class GraceOnRealNodes extends WithRealNodes {
    /** A container's first process does not end on a signal for which it has no handler. */
    private static final String IGNORES_SIGTERM = "exec sleep 54321";

    private final Machine host = cluster.node("a").machine();

    private boolean isRunning() {
        return host.run("busybox ps -o args").lines().anyMatch("sleep 54321"::equals);
    }

    private Duration timeToDrain(String request) {
        waitFor("the container's process", this::isRunning);
        Instant began = Instant.now();
        drain.start(request).reaches("Drained");
        return Duration.between(began, Instant.now());
    }

    @Test
    void aPodFinishesItsWorkBeforeTheNodeIsDrained() {
        running("tidy", "trap 'sleep 4; echo saved >/state/tidy; exit' TERM; touch /tmp/up; sleep 86400 & wait")
                .container("readinessProbe: {exec: {command: [ls, /tmp/up]}, periodSeconds: 1, timeoutSeconds: 10}")
                .container("volumeMounts: [{name: state, mountPath: /state}]")
                .podSpec("volumes: [{name: state, hostPath: {path: /run/state, type: DirectoryOrCreate}}]")
                .on("a")
                .create();

        drain.start("{accept: [LOCAL_DATA], waitForReplacements: false}").reaches("Drained");

        assertThat(host.run("cat /run/state/tidy")).isEqualTo("saved\n");
    }

    @Test
    void aPodThatIgnoresSigtermHasItsWholeGracePeriod() {
        running("deaf", IGNORES_SIGTERM)
                .podSpec("terminationGracePeriodSeconds: 10")
                .on("a")
                .create();

        assertThat(timeToDrain("waitForReplacements: false")).isGreaterThanOrEqualTo(Duration.ofSeconds(10));
        assertThat(isRunning()).isFalse();
    }

    @Test
    void theMaintenancesGracePeriodReplacesThePods() {
        running("deaf", IGNORES_SIGTERM)
                .podSpec("terminationGracePeriodSeconds: 600")
                .on("a")
                .create();

        assertThat(timeToDrain("gracePeriodSeconds: 3")).isBetween(Duration.ofSeconds(3), Duration.ofSeconds(60));
        assertThat(isRunning()).isFalse();
    }
}
