package dev.careen.plan;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.careen.cluster.model.Amounts;
import dev.careen.cluster.model.Compute;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.Quantity;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Resources in the scheduler's units: thousandths of a core, and whole numbers of everything else.
 *
 * @param slots the resource {@code pods}
 */
record Demand(long cpu, long memory, long slots, Map<String, Long> others) {
    static final Demand NONE = new Demand(0, 0, 0, Map.of());

    private static final Demand SLOT = new Demand(0, 0, 1, Map.of());
    private static final Set<String> COMMON = Set.of("cpu", "memory", "pods");

    // The view shares equal values, so a few conversions serve every pod and node.
    private static final LoadingCache<Compute, Demand> OF_PODS = Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .build(compute -> convert(compute.requests()).plus(SLOT));
    private static final LoadingCache<Amounts, Demand> OF_NODES =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(Demand::convert);

    /** What a pod takes, its slot included. */
    static Demand of(Pod pod) {
        return OF_PODS.get(pod.spec().compute());
    }

    static Demand allocatable(Node node) {
        return OF_NODES.get(node.allocatable());
    }

    Demand plus(Demand other) {
        Map<String, Long> sum = others;
        if (!other.others.isEmpty()) {
            sum = new HashMap<>(others);
            for (var more : other.others.entrySet()) {
                sum.merge(more.getKey(), more.getValue(), Long::sum);
            }
        }
        return new Demand(cpu + other.cpu, memory + other.memory, slots + other.slots, sum);
    }

    private static Demand convert(Amounts amounts) {
        Map<String, Long> others = new HashMap<>();
        amounts.only(name -> !COMMON.contains(name))
                .byName()
                .forEach((name, amount) -> others.put(name, whole(amount)));
        return new Demand(
                whole(amounts.get("cpu").times(1000)),
                whole(amounts.get("memory")),
                whole(amounts.get("pods")),
                Map.copyOf(others));
    }

    /** Capped, so that the pods of a node cannot overflow a sum. */
    private static long whole(Quantity amount) {
        return amount.roundedUp()
                .value()
                .min(BigDecimal.valueOf(Long.MAX_VALUE >> 10))
                .longValue();
    }
}
