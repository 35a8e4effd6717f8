package dev.careen.benchmark.cluster;

import java.util.Locale;

/** The node pools of a {@link ProductionCluster}. All but the first are tainted. */
enum Pool {
    WEB(56, 64, 3),
    DATA(16, 128, 50),
    BATCH(14, 64, 0),
    INGRESS(7, 32, 0),
    PLATFORM(7, 64, 10);

    static final int MILLICORES = 16_000;

    final int percentOfNodes;
    final int gibibytes;
    final int statefulPercent;

    Pool(int percentOfNodes, int gibibytes, int statefulPercent) {
        this.percentOfNodes = percentOfNodes;
        this.gibibytes = gibibytes;
        this.statefulPercent = statefulPercent;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** As a node's taints and as a pod's tolerations. */
    String taints() {
        return this == WEB ? "[]" : "[{key: dedicated, value: %s, effect: NoSchedule}]".formatted(label());
    }
}
