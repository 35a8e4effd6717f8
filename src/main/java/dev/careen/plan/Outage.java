package dev.careen.plan;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.careen.cluster.model.EndpointSlice;
import dev.careen.cluster.model.Endpoints;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.Ref;
import dev.careen.cluster.model.Service;
import dev.careen.cluster.view.Snapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A Service whose every ready endpoint is leaving, with no budget to keep one of them up. */
record Outage(Ref service, List<Pod> backends) {
    /** The outages that these leaving pods are part of. */
    static List<Outage> among(Collection<Pod> pods, Scene scene) {
        Snapshot cluster = scene.cluster();
        Stream<String> byEndpoints = pods.stream()
                .map(Pod::node)
                .distinct()
                .flatMap(node -> cluster.of(EndpointSlice.KIND).by(EndpointSlice.BY_NODE, node).stream())
                .map(EndpointSlice::service);
        // Slices do not follow the pods that an earlier batch of a simulation has moved.
        Stream<String> bySelector = pods.stream()
                .flatMap(pod -> cluster.of(Service.KIND).in(pod.namespace()).stream()
                        .filter(service -> service.selector().matches(pod.meta().labels())))
                .map(service -> service.meta().key());
        return Stream.concat(byEndpoints, bySelector)
                .distinct()
                .flatMap(key -> cluster.of(Service.KIND).find(key).stream())
                .flatMap(service -> of(service.ref(), scene).stream())
                .toList();
    }

    static Optional<Outage> of(Ref service, Scene scene) {
        List<Pod> backends = new ArrayList<>();
        for (var endpoint : Endpoints.readyOf(scene.cluster(), service.namespace(), service.name())) {
            Optional<Pod> leaving = scene.cluster()
                    .of(Pod.KIND)
                    .find(service.namespace(), endpoint.pod())
                    .filter(scene.leaving());
            if (leaving.isEmpty()) {
                return Optional.empty();
            }
            backends.add(leaving.get());
        }
        return backends.isEmpty() || (scene.budgetsHold() && isPacedByBudget(backends, scene.cluster()))
                ? Optional.empty()
                : Optional.of(new Outage(service, backends));
    }

    /** A budget keeps one of them if its other healthy pods cannot satisfy it alone. */
    private static boolean isPacedByBudget(List<Pod> backends, Snapshot cluster) {
        return backends.stream()
                .flatMap(pod -> BudgetStance.budgetsOf(pod, cluster).stream())
                .collect(groupingBy(budget -> budget, counting()))
                .entrySet()
                .stream()
                .anyMatch(covered -> covered.getKey().desiredHealthy()
                        > Math.max(0, covered.getKey().currentHealthy() - covered.getValue()));
    }

    boolean involves(Pod pod) {
        return backends.stream().anyMatch(backend -> backend.uid().equals(pod.uid()));
    }

    /** Whether the replica that this backend's workload keeps is sure to be a backend too. */
    boolean isPacedBy(Pod backend, Scene scene) {
        return Pacing.applies(backend, scene)
                && Replicas.of(backend, scene.cluster())
                        .orElseThrow()
                        .pods()
                        .filter(Pod::isReady)
                        .allMatch(this::involves);
    }
}
