package dev.careen.realnodes;

import dev.careen.maintenance.TestDrain;
import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Workload;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;

/** A fresh namespace on the real nodes for each test, and a maintenance to start on them. */
@NeedsControlPlane
abstract class WithRealNodes {
    final RealCluster cluster = RealCluster.shared();
    final Fixture shop = cluster.sandbox.fixture("shop", RealCluster.POOL);
    final TestDrain drain = new TestDrain(cluster.careen, shop);

    /** Its container runs this script. */
    Workload running(String name, String script) {
        return shop.deployment(name)
                .container(Map.of("image", BusyboxImage.NAME, "command", List.of("sh", "-c", script)));
    }

    /** It answers HTTP on port 80, and exits at once on SIGTERM. */
    Workload server(String name) {
        return running(name, "trap exit TERM; cd /tmp; echo served >index.html; httpd -f & wait")
                .container("readinessProbe: {httpGet: {port: 80}, periodSeconds: 1, timeoutSeconds: 10}");
    }

    @AfterEach
    void restore() {
        shop.close();
        cluster.restore();
    }
}
