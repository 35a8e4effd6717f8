package dev.careen.plan;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.careen.cluster.model.Amounts;
import dev.careen.cluster.model.Compute;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.Quantity;
import dev.careen.cluster.view.Table;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Resources in the scheduler's units: thousandths of a core, and whole numbers of everything else. */
record Demand(long cpu, long memory, Map<String, Long> others) {
    static final Demand NONE = new Demand(0, 0, Map.of());

    // The view shares equal values, so a few conversions serve every pod and node.
    private static final LoadingCache<Compute, Demand> OF_PODS = Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .build(compute -> convert(compute.requests()).plus(new Demand(0, 0, Map.of("pods", 1L))));
    private static final LoadingCache<Amounts, Demand> OF_NODES =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(Demand::convert);
    private static final LoadingCache<Map<String, Pod>, Demand> OF_GROUPS = Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .build(pods -> pods.values().stream()
                    .filter(pod -> !pod.isTerminal())
                    .map(Demand::of)
                    .reduce(NONE, Demand::plus));

    /** What a pod takes, its slot included. */
    static Demand of(Pod pod) {
        return OF_PODS.get(pod.spec().compute());
    }

    static Demand allocatable(Node node) {
        return OF_NODES.get(node.allocatable());
    }

    static Demand usedOn(Node node, Table<Pod> pods) {
        return OF_GROUPS.get(pods.group(Pod.BY_NODE, node.name()));
    }

    /** The first resource of which there is too little; null if it fits. */
    @Nullable
    String lacking(Demand used, Demand allocatable) {
        if (cpu > 0 && cpu > allocatable.cpu - used.cpu) {
            return "cpu";
        }
        if (memory > 0 && memory > allocatable.memory - used.memory) {
            return "memory";
        }
        for (var other : others.entrySet()) {
            String name = other.getKey();
            if (other.getValue() > 0
                    && other.getValue()
                            > allocatable.others.getOrDefault(name, 0L) - used.others.getOrDefault(name, 0L)) {
                return name.equals("pods") ? "a free pod slot" : name;
            }
        }
        return null;
    }

    /** How full a node would be with this added: the scheduler prefers the emptiest. */
    double fullness(Demand used, Demand allocatable) {
        return (cpu + used.cpu) / (allocatable.cpu + 1.0)
                + (memory + used.memory) / (allocatable.memory + 1.0)
                + used.others.getOrDefault("pods", 0L) / 1e4;
    }

    private Demand plus(Demand other) {
        Map<String, Long> sum = new HashMap<>(others);
        other.others.forEach((name, amount) -> sum.merge(name, amount, Long::sum));
        return new Demand(cpu + other.cpu, memory + other.memory, sum);
    }

    private static Demand convert(Amounts amounts) {
        Map<String, Long> others = new HashMap<>();
        amounts.only(name -> !name.equals("cpu") && !name.equals("memory"))
                .byName()
                .forEach((name, amount) -> others.put(name, whole(amount)));
        return new Demand(whole(amounts.get("cpu").times(1000)), whole(amounts.get("memory")), others);
    }

    /** Capped, so that the pods of a node cannot overflow a sum. */
    private static long whole(Quantity amount) {
        return amount.roundedUp()
                .value()
                .min(BigDecimal.valueOf(Long.MAX_VALUE >> 10))
                .longValue();
    }
}
