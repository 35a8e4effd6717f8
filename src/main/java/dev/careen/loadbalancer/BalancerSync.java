package dev.careen.loadbalancer;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.careen.host.HostFailure;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.reconcile.Events;
import inet.ipaddr.IPAddress;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.util.function.SingletonSupplier;

/**
 * One pass over every Service and node, in an order that is safe at any crash: a Service has its finalizer, and a node
 * its mark, before traffic flows; an address is published, a finalizer removed and a node called drained only after the
 * balancer has taken the change. A write that fails holds up no other, since a drain may be waiting on this pass.
 */
final class BalancerSync {
    private final Balancer balancer;
    private final BalancerCalls calls;
    private final ParallelCalls parallel;
    private final Events events;
    private final Queue<RuntimeException> failures = new ConcurrentLinkedQueue<>();

    BalancerSync(Balancer balancer, BalancerCalls calls, ParallelCalls parallel, Events events) {
        this.balancer = balancer;
        this.calls = calls;
        this.parallel = parallel;
        this.events = events;
    }

    void guard(Collection<BalancedService> services) {
        each(
                services.stream().filter(service -> service.wantsBalancer() && !service.hasFinalizer()),
                service -> calls.setFinalizer(service, true));
    }

    /** Returns what each Service now gets. */
    List<Assignment> serve(List<Assignment> wanted, Collection<Node> nodes) {
        Set<String> backends = backendsOf(wanted);
        each(
                nodes.stream()
                        .filter(node -> backends.contains(node.name())
                                && !Backends.markOf(node).equals(Marks.SERVING)),
                node -> calls.mark(node, Marks.SERVING));
        try {
            Map<String, String> refused = balancer.serve(
                    wanted.stream().flatMap(each -> each.frontends().stream()).toList());
            return wanted.stream()
                    .map(assignment -> assignment.without(refused))
                    .toList();
        } catch (HostFailure failure) {
            wanted.forEach(assignment -> events.warning(
                    Resource.SERVICES,
                    assignment.service(),
                    "SyncLoadBalancerFailed",
                    String.valueOf(failure.getMessage())));
            throw failure;
        }
    }

    /** Marks the nodes that are no backends, and tells whether one still has connections. */
    boolean acknowledge(List<Assignment> wanted, Collection<Node> nodes) {
        Set<String> backends = backendsOf(wanted);
        boolean anyFrontend =
                wanted.stream().anyMatch(assignment -> !assignment.frontends().isEmpty());
        Supplier<Set<String>> busy = SingletonSupplier.of(balancer::busyNodes);
        Map<Node, String> marks = nodes.stream()
                .filter(node -> !backends.contains(node.name()))
                .collect(toMap(
                        node -> node,
                        node -> Backends.markAfterLeaving(
                                node, anyFrontend, name -> busy.get().contains(name))));
        each(
                marks.entrySet().stream()
                        .filter(mark -> !Backends.markOf(mark.getKey()).equals(mark.getValue())),
                mark -> {
                    calls.mark(mark.getKey(), mark.getValue());
                    if (mark.getValue().equals(Marks.DRAINED)) {
                        events.normal(
                                Resource.NODES,
                                mark.getKey(),
                                "BalancerDrained",
                                "The load balancer has no connection to this node, and opens none");
                    }
                });
        return marks.containsValue(Marks.SERVING);
    }

    void publish(List<Assignment> served) {
        served.forEach(assignment -> assignment
                .warnings()
                .forEach(warning ->
                        events.warning(Resource.SERVICES, assignment.service(), warning.reason(), warning.message())));
        each(
                served.stream()
                        .filter(each -> !each.addresses().equals(each.service().addresses())),
                assignment -> {
                    calls.publish(assignment.service(), assignment.addresses());
                    for (IPAddress address : assignment.addresses()) {
                        events.normal(
                                Resource.SERVICES,
                                assignment.service(),
                                "EnsuredLoadBalancer",
                                "Serving on " + address.toCanonicalString());
                    }
                });
    }

    void release(Collection<BalancedService> services) {
        each(services.stream().filter(service -> service.hasFinalizer() && !service.wantsBalancer()), service -> {
            // Once the type has changed, the API server has cleared the status, and any new one is someone else's.
            boolean published = service.ofOurClass() && !service.addresses().isEmpty();
            calls.setFinalizer(published ? calls.publish(service, List.of()) : service, false);
            events.normal(Resource.SERVICES, service, "DeletedLoadBalancer", "Deleted the load balancer");
        });
    }

    /** The first write that failed for another reason than that its object had changed or gone, which wakes a new pass. */
    Optional<RuntimeException> failure() {
        return Optional.ofNullable(failures.peek());
    }

    private static Set<String> backendsOf(List<Assignment> assignments) {
        return assignments.stream()
                .flatMap(assignment -> assignment.frontends().stream())
                .flatMap(frontend -> frontend.backends().stream())
                .map(Frontend.Backend::node)
                .collect(toSet());
    }

    private <T> void each(Stream<T> items, Consumer<T> write) {
        parallel.forEach(items.toList(), item -> {
            try {
                write.accept(item);
            } catch (ApiFailure failure) {
                if (!failure.isConflict() && !failure.isNotFound()) {
                    failures.add(failure);
                }
            }
        });
    }
}
