package dev.careen.route;

import static java.util.stream.Collectors.toMap;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.meta.Condition;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.snapshot.Table;
import dev.careen.util.Json;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Keeps each node's NetworkUnavailable condition in step with its routes. */
@Component
final class NetworkConditions {
    static final String TYPE = "NetworkUnavailable";

    private final KubeApi api;
    private final ClusterView view;
    private final ParallelCalls parallel;
    private final Clock clock;

    NetworkConditions(KubeApi api, ClusterView view, ParallelCalls parallel, Clock clock) {
        this.api = api;
        this.view = view;
        this.parallel = parallel;
        this.clock = clock;
    }

    /** A node with no pod CIDR inside the cluster's is left alone. */
    void update(Table<Node> nodes, List<RouteInfo> routes) {
        Map<String, Boolean> unavailable = routes.stream()
                .filter(route -> route.state() != RouteInfo.State.OUTSIDE)
                .collect(toMap(RouteInfo::node, route -> route.state() == RouteInfo.State.FAILED, Boolean::logicalOr));
        List<Runnable> writes = new ArrayList<>();
        unavailable.forEach((name, cutOff) -> nodes.find(name)
                .filter(node -> !statusOf(node).equals(cutOff ? "True" : "False"))
                .ifPresent(node -> writes.add(() -> write(node, cutOff))));
        parallel.forEach(writes, Runnable::run);
    }

    private static String statusOf(Node node) {
        Condition condition = node.conditions().get(TYPE);
        return condition == null ? "" : condition.status();
    }

    private void write(Node node, boolean cutOff) {
        String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("uid", node.meta().uid());
        patch.withArray("/status/conditions")
                .addObject()
                .put("type", TYPE)
                .put("status", cutOff ? "True" : "False")
                .put("reason", cutOff ? "NoRouteCreated" : "RouteCreated")
                .put(
                        "message",
                        cutOff ? "Careen could not route to this node's pods" : "Careen routes to this node's pods")
                .put("lastHeartbeatTime", now)
                .put("lastTransitionTime", now);
        view.observe(Node.KIND, api.strategicPatch(node.address().sub("status"), patch));
    }
}
