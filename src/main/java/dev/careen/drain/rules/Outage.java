package dev.careen.drain.rules;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.service.EndpointSlice;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.snapshot.Endpoints;
import dev.careen.kube.snapshot.PodsByLabel;
import dev.careen.kube.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A Service whose every ready endpoint is lost, with no budget to keep one of them up. */
public record Outage(Ref service, List<Pod> backends) {
    /** A node is drained in order to be switched off, so the pods that stay on these nodes count as lost too. */
    public static List<Outage> ofDraining(Collection<String> nodes, DrainContext context) {
        Set<String> names = Set.copyOf(nodes);
        return among(
                nodes.stream().flatMap(node -> context.podsOn(node).stream()).toList(),
                context,
                context.leaving()
                        .or(pod -> names.contains(pod.node()) && DrainContext.staysWithNode(pod, context.cluster())));
    }

    /** The outages that these pods are part of, if all that are {@code lost} stop. */
    public static List<Outage> among(Collection<Pod> pods, DrainContext context, Predicate<Pod> lost) {
        Snapshot cluster = context.cluster();
        Set<String> services = new LinkedHashSet<>();
        for (String node : pods.stream().map(Pod::node).distinct().toList()) {
            for (EndpointSlice slice : cluster.of(EndpointSlice.KIND).by(EndpointSlice.BY_NODE, node)) {
                services.add(slice.service());
            }
        }
        // Slices do not follow the pods that an earlier batch of a simulation has moved.
        for (Pod pod : pods) {
            for (Service service : PodsByLabel.servicesOver(
                    cluster, pod.namespace(), pod.meta().labels())) {
                services.add(service.meta().key());
            }
        }
        List<Outage> outages = new ArrayList<>();
        for (String key : services) {
            Optional<Service> service = cluster.of(Service.KIND).find(key);
            if (service.isPresent()) {
                of(service.get().ref(), context, lost).ifPresent(outages::add);
            }
        }
        return outages;
    }

    public static Optional<Outage> of(Ref service, DrainContext context) {
        return of(service, context, context.leaving());
    }

    private static Optional<Outage> of(Ref service, DrainContext context, Predicate<Pod> lost) {
        Map<String, Pod> found = new LinkedHashMap<>();
        boolean allLost = Endpoints.whileReadyOf(
                context.cluster(), service.namespace(), service.name(), any -> true, endpoint -> {
                    Optional<Pod> backend = context.cluster()
                            .of(Pod.KIND)
                            .find(service.namespace(), endpoint.pod())
                            .filter(lost);
                    backend.ifPresent(pod -> found.put(pod.name(), pod));
                    return backend.isPresent();
                });
        List<Pod> backends = allLost ? List.copyOf(found.values()) : List.of();
        return backends.isEmpty()
                        || (context.budgetsHold()
                                && isPacedByBudget(
                                        backends.stream()
                                                .filter(context.leaving())
                                                .toList(),
                                        context.cluster()))
                ? Optional.empty()
                : Optional.of(new Outage(service, backends));
    }

    /** A budget keeps one of them if its other healthy pods cannot satisfy it alone. */
    private static boolean isPacedByBudget(List<Pod> backends, Snapshot cluster) {
        return backends.stream()
                .flatMap(pod -> PdbEvaluation.budgetsOf(pod, cluster).stream())
                .collect(groupingBy(budget -> budget, counting()))
                .entrySet()
                .stream()
                .anyMatch(covered -> covered.getKey().desiredHealthy()
                        > Math.max(0, covered.getKey().currentHealthy() - covered.getValue()));
    }

    public boolean involves(Pod pod) {
        return backends.stream().anyMatch(backend -> backend.uid().equals(pod.uid()));
    }

    /** Whether the replica that this backend's workload keeps is sure to be a backend too. */
    public boolean isPacedBy(Pod backend, DrainContext context) {
        return Pacing.applies(backend, context)
                && Replicas.of(backend, context.cluster())
                        .orElseThrow()
                        .pods()
                        .filter(Pod::isReady)
                        .allMatch(this::involves);
    }
}
