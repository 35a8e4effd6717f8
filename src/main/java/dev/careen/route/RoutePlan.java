package dev.careen.route;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.careen.host.Ips;
import dev.careen.kube.model.node.Node;
import dev.careen.route.RouteInfo.State;
import inet.ipaddr.IPAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The changes that give each pod CIDR of each node its route. Readiness and cordons play no part.
 *
 * @param outlook how each will stand if the changes succeed
 */
record RoutePlan(List<Route> remove, List<Route> add, List<RouteInfo> outlook) {
    static RoutePlan of(Collection<Node> nodes, List<IPAddress> ranges, Collection<Route> table, Set<IPAddress> own) {
        var draft = new Draft(ranges, table, own);
        List<RouteInfo> outlook = new ArrayList<>();
        // Of two nodes that claim one CIDR, the older keeps it.
        for (Node node : nodes.stream()
                .sorted(comparing((Node each) -> each.meta().created()).thenComparing(Node::name))
                .toList()) {
            node.podCidrs().forEach(cidr -> Ips.block(cidr).ifPresent(block -> outlook.add(draft.place(node, block))));
        }
        List<Route> remove = table.stream()
                .filter(route -> route.marked() && draft.covers(route.destination()) && !draft.kept.contains(route))
                .toList();
        return new RoutePlan(remove, draft.add, outlook);
    }

    /** How each stands, given why some changes failed. */
    List<RouteInfo> outcome(Map<Route, String> failures) {
        Map<String, String> byCidr = add.stream()
                .filter(failures::containsKey)
                .collect(toMap(route -> route.destination().toCanonicalString(), failures::get));
        return outlook.stream()
                .map(info -> {
                    String why = byCidr.get(info.cidr());
                    return why != null && info.state() == State.ROUTED ? info.failed(why) : info;
                })
                .toList();
    }

    private static final class Draft {
        private final List<IPAddress> ranges;
        private final Map<IPAddress, List<Route>> existing;
        private final Set<IPAddress> own;
        private final Map<IPAddress, String> claims = new HashMap<>();
        private final Set<Route> kept = new HashSet<>();
        private final List<Route> add = new ArrayList<>();

        Draft(List<IPAddress> ranges, Collection<Route> table, Set<IPAddress> own) {
            this.ranges = ranges;
            this.existing = table.stream().collect(groupingBy(Route::destination));
            this.own = own;
        }

        boolean covers(IPAddress block) {
            return ranges.stream().anyMatch(range -> range.contains(block));
        }

        RouteInfo place(Node node, IPAddress cidr) {
            IPAddress gateway = Ips.firstLike(cidr, node.internalAddresses()).orElse(null);
            State state = !covers(cidr)
                    ? State.OUTSIDE
                    : gateway != null && own.contains(gateway) ? State.LOCAL : State.ROUTED;
            var info = new RouteInfo(
                    node.name(),
                    cidr.toCanonicalString(),
                    gateway == null ? null : gateway.toCanonicalString(),
                    state,
                    null);
            String rival = claims.putIfAbsent(cidr, node.name());
            if (state != State.ROUTED) {
                return info;
            } else if (rival != null) {
                return info.failed("node " + rival + " has the same pod CIDR");
            } else if (gateway == null) {
                return info.failed("the node has no " + Ips.family(cidr) + " InternalIP");
            }
            List<Route> present = existing.getOrDefault(cidr, List.of());
            Optional<Route> right = present.stream()
                    .filter(route -> gateway.equals(route.gateway()))
                    .findFirst();
            right.ifPresent(kept::add);
            if (present.stream().anyMatch(route -> !route.marked() && !gateway.equals(route.gateway()))) {
                return info.failed("a route that is not Careen's leads elsewhere; remove it if it is stale");
            }
            if (right.isEmpty()) {
                add.add(Route.via(cidr, gateway));
            }
            return info;
        }
    }
}
