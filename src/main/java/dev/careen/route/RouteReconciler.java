package dev.careen.route;

import static java.util.stream.Collectors.toSet;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.snapshot.Table;
import dev.careen.reconcile.Events;
import dev.careen.reconcile.Leadership;
import dev.careen.reconcile.Loop;
import dev.careen.reconcile.Loops;
import dev.careen.reconcile.Reconciler;
import inet.ipaddr.IPAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Keeps a route to each node's pods in this host's table. The table is this host's alone, so it needs no Lease. */
@Component
final class RouteReconciler implements Reconciler {
    private static final String KEY = "table";
    private static final Logger LOG = LoggerFactory.getLogger(RouteReconciler.class);

    private final RouteSettings settings;
    private final ClusterView view;
    private final RouteTable table;
    private final NetworkConditions conditions;
    private final Events events;
    private volatile List<RouteInfo> routes = List.of();
    private volatile @Nullable String error;

    RouteReconciler(
            RouteSettings settings,
            ClusterView view,
            Loops loops,
            RouteTable table,
            NetworkConditions conditions,
            Events events) {
        this.settings = settings;
        this.view = view;
        this.table = table;
        this.conditions = conditions;
        this.events = events;
        if (settings.enabled()) {
            Loop loop = loops.add("routes", Leadership.ALWAYS, this);
            view.require(Node.KIND);
            view.onChange(Node.KIND, (before, after) -> {
                if (before == null || after == null || !routing(before).equals(routing(after))) {
                    loop.wake(KEY);
                }
            });
        }
    }

    private static List<?> routing(Node node) {
        return List.of(node.podCidrs(), node.internalAddresses());
    }

    /** As the last pass that reached the table left them. */
    List<RouteInfo> routes() {
        return routes;
    }

    @Nullable
    String error() {
        return error;
    }

    @Override
    public Collection<String> keys() {
        return List.of(KEY);
    }

    @Override
    public Duration resync() {
        return settings.interval();
    }

    @Override
    public Optional<Duration> reconcile(String key) {
        try {
            error = pass(view.current().known(Node.KIND));
            return Optional.empty();
        } catch (RuntimeException failure) {
            error = failure.getMessage();
            throw failure;
        }
    }

    /** A route that fails waits for the next interval, since a backoff would hold up every other node's. */
    private @Nullable String pass(Table<Node> nodes) {
        List<IPAddress> ranges = settings.ranges();
        RoutePlan plan = RoutePlan.of(nodes.all(), ranges, table.list(ranges), table.ownAddresses());
        Map<Route, String> failures = table.change(plan.remove(), plan.add());
        plan.remove().stream()
                .filter(route -> !failures.containsKey(route))
                .forEach(route -> LOG.info("Removed the route {}", route));
        plan.add().stream()
                .filter(route -> !failures.containsKey(route))
                .forEach(route -> LOG.info("Added the route {}", route));
        routes = plan.outcome(failures);
        Set<String> added = plan.add().stream()
                .map(route -> route.destination().toCanonicalString())
                .collect(toSet());
        routes.forEach(route -> nodes.find(route.node()).ifPresent(node -> announce(node, route, added)));
        if (settings.nodeCondition()) {
            conditions.update(nodes, routes);
        }
        return plan.remove().stream()
                .filter(failures::containsKey)
                .map(route -> "cannot remove the route " + route + ": " + failures.get(route))
                .findFirst()
                .orElse(null);
    }

    private void announce(Node node, RouteInfo route, Set<String> added) {
        if (route.state() == RouteInfo.State.FAILED) {
            events.warning(
                    Resource.NODES,
                    node,
                    "FailedToCreateRoute",
                    "No route to " + route.cidr() + ": " + route.message());
        } else if (added.contains(route.cidr())) {
            events.normal(Resource.NODES, node, "RouteCreated", "Routed " + route.cidr() + " via " + route.gateway());
        }
    }
}
