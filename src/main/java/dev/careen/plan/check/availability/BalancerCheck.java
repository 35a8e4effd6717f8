package dev.careen.plan.check.availability;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.scheduler.Scheduler;
import dev.careen.drain.scheduler.filter.NodeFilters;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.snapshot.PodsByLabel;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.check.Move;
import dev.careen.util.Text;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * With {@code externalTrafficPolicy: Local}, a load balancer reaches only the pods on the nodes that it has. A Ready pod
 * on a node that is excluded from load balancers serves nobody outside the cluster.
 */
public final class BalancerCheck implements Check.OfMove {
    @Override
    public Stream<Finding> inspect(Move move, Batch batch) {
        List<Service> services = balancing(move.pod(), batch.cluster());
        return services.isEmpty()
                ? Stream.empty()
                : services.stream().flatMap(service -> inspect(move, service, batch).stream());
    }

    @Override
    public boolean looksAtOtherNodes(Batch batch) {
        return batch.evicted()
                .anyMatch(move -> !balancing(move.pod(), batch.cluster()).isEmpty());
    }

    private static List<Service> balancing(Pod pod, Snapshot cluster) {
        if (!pod.isReady()
                || cluster.of(Service.KIND)
                        .by(Service.BALANCED_LOCALLY, pod.namespace())
                        .isEmpty()) {
            return List.of();
        }
        return PodsByLabel.servicesOver(cluster, pod.namespace(), pod.meta().labels()).stream()
                .filter(Service::isBalancedLocally)
                .toList();
    }

    private static Optional<Finding> inspect(Move move, Service service, Batch batch) {
        Snapshot cluster = batch.cluster();
        List<Pod> ready = PodsByLabel.selected(cluster.of(Pod.KIND), service.namespace(), service.selector())
                .filter(Pod::isReady)
                .toList();
        List<Pod> reached = ready.stream()
                .filter(pod -> cluster.of(Node.KIND)
                        .find(pod.node())
                        .filter(Node::isExcludedFromBalancers)
                        .isEmpty())
                .toList();
        if (!reached.contains(move.pod())
                || !reached.stream().allMatch(batch.context().leaving())) {
            return Optional.empty();
        }
        List<Node> excluded = placesFor(move, batch, true).toList();
        if (!excluded.isEmpty()
                && (excluded.size() >= reached.size()
                        || placesFor(move, batch, false).findAny().isEmpty())) {
            return Optional.of(finding(
                    move,
                    service,
                    "Its replacements may land on "
                            + Text.some(excluded.stream().map(Node::name).toList()),
                    "Keep " + move.subject() + " off those nodes with a node affinity, or remove that label."));
        }
        // The drain takes the replicas on excluded nodes as serving, so it keeps none of the others back.
        return Optional.of(ready.size() - reached.size())
                .filter(unreached -> unreached > 0)
                .map(any -> move.unlessSurged(finding(
                        move, service, "Its other pods are on nodes", "Run a replica on a node that it sends to.")));
    }

    private static Stream<Node> placesFor(Move move, Batch batch, boolean excluded) {
        return move.arrival().stream()
                .flatMap(next -> batch.cluster().of(Node.KIND).all().stream()
                        .filter(node -> node.isExcludedFromBalancers() == excluded
                                && !batch.nodes().contains(node)
                                && NodeFilters.closure(next.pod(), node) == null
                                && Scheduler.fits(next.pod(), node, batch.cluster())));
    }

    private static Finding finding(Move move, Service service, String where, String remedy) {
        return FindingCode.SERVICE_OUTAGE.about(
                move.pod(),
                service.ref(),
                "The load balancer of %s loses every pod that it reaches. %s with the label %s, which it leaves out."
                        .formatted(service.ref(), where, Marks.EXCLUDE_FROM_BALANCERS),
                remedy);
    }
}
