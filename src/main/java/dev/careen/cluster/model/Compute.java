package dev.careen.cluster.model;

import dev.careen.cluster.Json;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** The resources of a pod, summed the way that both the scheduler and quota sum them. */
public record Compute(
        List<Container> containers,
        List<Container> initContainers,
        Amounts podRequests,
        Amounts podLimits,
        Amounts overhead) {

    static Compute from(JsonNode spec, JsonNode status) {
        return Shared.once(new Compute(
                Json.list(spec.path("containers"), json -> Container.from(json, status, false)),
                Json.list(spec.path("initContainers"), json -> Container.from(json, status, true)),
                Amounts.from(spec.at("/resources/requests")),
                Amounts.from(spec.at("/resources/limits")),
                Amounts.from(spec.path("overhead"))));
    }

    public Amounts requests() {
        Amounts total = podRequests.only(Compute::isPodLevel).orElse(peak(Container::requests));
        // A pod-level limit stands in for a request that nothing sets, as the API server defaults it.
        return total.orElse(podLimits.only(Compute::isPodLevel)).plus(overhead);
    }

    public Amounts limits() {
        Amounts total = podLimits.only(Compute::isPodLevel).orElse(peak(Container::limits));
        return total.plus(overhead.only(name -> !total.get(name).isZero()));
    }

    public Compute withContainers(UnaryOperator<Container> change) {
        return new Compute(
                containers.stream().map(change).toList(),
                initContainers.stream().map(change).toList(),
                podRequests,
                podLimits,
                overhead);
    }

    public Compute withOverhead(Amounts amounts) {
        return new Compute(containers, initContainers, podRequests, podLimits, amounts);
    }

    /** The most that is needed at once: while running, or during any one init container. */
    private Amounts peak(Function<Container, Amounts> amounts) {
        Amounts sidecars = Amounts.NONE;
        Amounts starting = Amounts.NONE;
        for (Container init : initContainers) {
            if (init.sidecar()) {
                sidecars = sidecars.plus(amounts.apply(init));
            } else {
                starting = starting.max(amounts.apply(init).plus(sidecars));
            }
        }
        return containers.stream()
                .map(amounts)
                .reduce(Amounts.NONE, Amounts::plus)
                .plus(sidecars)
                .max(starting);
    }

    private static boolean isPodLevel(String name) {
        return name.equals("cpu") || name.equals("memory") || name.startsWith("hugepages-");
    }
}
