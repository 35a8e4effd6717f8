package dev.careen.kube.model.compute;

import dev.careen.kube.meta.Interned;
import dev.careen.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The resources of a pod, summed the way that both the scheduler and quota sum them. */
public record PodResources(
        List<Container> containers,
        List<Container> initContainers,
        Amounts podRequests,
        Amounts podLimits,
        Amounts overhead) {

    public static PodResources from(JsonNode spec, JsonNode status) {
        return Interned.once(new PodResources(
                Json.list(spec.path("containers"), json -> Container.from(json, status, false)),
                Json.list(spec.path("initContainers"), json -> Container.from(json, status, true)),
                Amounts.from(spec.path("resources").path("requests")),
                Amounts.from(spec.path("resources").path("limits")),
                Amounts.from(spec.path("overhead"))));
    }

    public Amounts requests() {
        Amounts total = podRequests.only(PodResources::isPodLevel).orElse(peak(Container::requests));
        // A pod-level limit stands in for a request that nothing sets, as the API server defaults it.
        return total.orElse(podLimits.only(PodResources::isPodLevel)).plus(overhead);
    }

    public Amounts limits() {
        Amounts total = podLimits.only(PodResources::isPodLevel).orElse(peak(Container::limits));
        return total.plus(overhead.only(name -> !total.get(name).isZero()));
    }

    /** Its init containers and its containers. */
    public Stream<Container> all() {
        return Stream.concat(initContainers.stream(), containers.stream());
    }

    public boolean hasPodLevel() {
        return !podRequests.max(podLimits).only(PodResources::isPodLevel).isEmpty();
    }

    /** Whether it asks for no cpu or memory at all. Overhead does not count. */
    public boolean isBestEffort() {
        Stream<Amounts> asked = hasPodLevel()
                ? Stream.of(withOverhead(Amounts.NONE).requests(), podLimits)
                : all().flatMap(each -> Stream.of(each.requests(), each.limits()));
        return asked.allMatch(
                amounts -> amounts.get("cpu").isZero() && amounts.get("memory").isZero());
    }

    /** Where its containers ask for more than the pod as a whole does, which the API server refuses. */
    public List<String> podLevelFaults() {
        List<String> faults = new ArrayList<>();
        Amounts together = peak(Container::requests);
        Amounts highest = all().map(Container::limits).reduce(Amounts.NONE, Amounts::max);
        podRequests.orElse(podLimits).sorted().forEach((name, own) -> {
            if (together.get(name).exceeds(own)) {
                faults.add("the containers request %s of %s, but the pod only %s"
                        .formatted(together.get(name), name, own));
            }
        });
        podLimits.sorted().forEach((name, own) -> {
            if (highest.get(name).exceeds(own)) {
                faults.add("a container's %s limit of %s is above the pod's of %s"
                        .formatted(name, highest.get(name), own));
            }
        });
        return faults;
    }

    /** Whether some container leaves one of these requests or limits unset. */
    public boolean lacksAny(Amounts requests, Amounts limits) {
        return all().anyMatch(each -> !requests.byName().keySet().stream().allMatch(each.requests()::has)
                || !limits.byName().keySet().stream().allMatch(each.limits()::has));
    }

    /** With these requests and limits in every container that leaves them unset. */
    public PodResources withDefaults(Amounts requests, Amounts limits) {
        // The API server derives pod-level requests from the containers before admission adds to those.
        Amounts settled = podLimits.isEmpty()
                ? podRequests
                : withOverhead(Amounts.NONE).requests().only(PodResources::isPodLevel);
        return new PodResources(containers, initContainers, settled, podLimits, overhead)
                .withContainers(each -> new Container(
                        each.name(),
                        each.requests().orElse(requests),
                        each.limits().orElse(limits),
                        each.sidecar()));
    }

    public PodResources withContainers(UnaryOperator<Container> change) {
        return new PodResources(
                containers.stream().map(change).toList(),
                initContainers.stream().map(change).toList(),
                podRequests,
                podLimits,
                overhead);
    }

    public PodResources withOverhead(Amounts amounts) {
        return new PodResources(containers, initContainers, podRequests, podLimits, amounts);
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
