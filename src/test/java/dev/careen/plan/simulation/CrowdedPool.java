package dev.careen.plan.simulation;

import static dev.careen.plan.TestCluster.cpu;

import dev.careen.kube.model.node.Node;
import dev.careen.plan.TestCluster;
import java.util.List;
import java.util.Random;

/** A seeded pool of three to six nodes, whose first has more on it than the others easily take. */
final class CrowdedPool {
    private static final String AVOIDS =
            "spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: %s}}, topologyKey: kubernetes.io/hostname}]}}}";
    private static final String SPREADS =
            "spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: %s, nodeTaintsPolicy: Honor, labelSelector: {matchLabels: {app: %s}}}]}";
    private static final List<Integer> MILLICORES = List.of(100, 300, 300, 700, 1000, 1800);

    private CrowdedPool() {}

    /** The pool and its first node are called {@code first}, and its other nodes by the next letters. */
    static TestCluster addTo(TestCluster cluster, char first, int seed) {
        var dice = new Random(seed * 15_485_863L);
        int[] free = new int[3 + dice.nextInt(4)];
        for (int node = 0; node < free.length; node++) {
            free[node] = 1000 * (node == 0 ? 8 : 3 + dice.nextInt(4));
            cluster.node(
                    Character.toString(first + node),
                    "{metadata: {labels: {pool: %s, %s: z%d}}, status: {allocatable: {cpu: %dm}}}"
                            .formatted(first, Node.ZONE, dice.nextInt(2), free[node]));
        }
        for (int number = 0, apps = 6 + dice.nextInt(10); number < apps; number++) {
            int size = MILLICORES.get(dice.nextInt(MILLICORES.size()));
            var on = new StringBuilder();
            for (int replicas = 1 + dice.nextInt(3); replicas > 0; replicas--) {
                int node = dice.nextInt(3) == 0 ? 0 : dice.nextInt(free.length);
                if (free[node] >= size) {
                    free[node] -= size;
                    on.appendCodePoint(first + node);
                }
            }
            String app = first + "pp" + number;
            String rule = switch (dice.nextInt(7)) {
                case 0 -> AVOIDS.formatted(first + "pp" + dice.nextInt(number + 1));
                case 1 -> SPREADS.formatted(Node.ZONE, app);
                default -> "{}";
            };
            cluster.deployment(
                    app, on.toString(), cpu(size + "m"), rule, "spec: {nodeSelector: {pool: %s}}".formatted(first));
        }
        return cluster;
    }
}
