package dev.careen.realnodes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The Jobs of steps, really run. A node's first process is its {@link Machine}'s, so {@code nsenter -t 1} goes no further. */
class RunbooksOnRealNodes extends WithRealNodes {
    private static final String NAMESPACES = "cd /proc/self/ns; for kind in mnt net pid; do readlink $kind; done";

    private void start(String nodes, String job) {
        shop.apply("""
                apiVersion: careen.dev/v1
                kind: Runbook
                metadata: {name: %s}
                spec: {drained: [{name: work, job: {image: "%s", %s}}]}
                """.formatted(shop.namespace(), BusyboxImage.NAME, job));
        drain.start("{nodes: [%s], runbook: %s, reason: 'costs $(NODE_NAME)'}".formatted(nodes, shop.namespace()));
    }

    @Test
    void aJobRunsOnceOnEachNodesHost() {
        String script = "{ echo $NODE_NAME $MAINTENANCE_REASON; " + NAMESPACES + "; } >>/run/serviced";

        start("real-a, real-b", "hostRoot: true, command: [nsenter, -t, '1', -m, --, sh, -ec, '%s']".formatted(script));

        drain.reaches("Completed");
        for (String name : List.of("a", "b")) {
            RealNode node = cluster.node(name);
            String written = node.machine().run("cat /run/serviced");
            assertThat(written)
                    .isEqualTo(node.name() + " costs $(NODE_NAME)\n"
                            + node.machine().run(NAMESPACES));
            assertThat(written.lines()).doesNotContainAnyElementsOf(Isolation.outerNamespaces());
            assertThat(shop.isCordoned(name)).isFalse();
        }
        assertThat(cluster.node("c").machine().run("ls /run")).doesNotContain("serviced");
    }

    @Test
    void aJobThatFailsReportsItsExitCodeAndLog() {
        start("real-a", "command: [sh, -c, 'echo no room on $NODE_NAME; exit 7']");

        drain.reaches("Failed").waitsOn("code 7", "no room on real-a");
        assertThat(shop.isCordoned("a")).isTrue();
    }
}
