package dev.careen.loadbalancer;

import static java.util.Comparator.comparing;

import dev.careen.host.Ips;
import dev.careen.kube.model.node.Node;
import dev.careen.loadbalancer.Assignment.Warning;
import dev.careen.loadbalancer.BalancedService.Port;
import inet.ipaddr.IPAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Decides each Service's addresses and frontends. An address is recorded only in the Service's status, and stays with
 * that Service for as long as it stands there. Where two want the same, the older wins.
 */
final class Assignments {
    private final Pool pool;
    private final Collection<Node> nodes;
    /** The UID of the Service that holds each address. */
    private final Map<IPAddress, String> holders = new HashMap<>();

    private final Map<String, List<Frontend.Backend>> backendsByFamily = new HashMap<>();

    private Assignments(Pool pool, Collection<Node> nodes) {
        this.pool = pool;
        this.nodes = nodes;
    }

    /** One for each Service that wants a balancer, given every Service. */
    static List<Assignment> of(Pool pool, Collection<BalancedService> services, Collection<Node> nodes) {
        var draft = new Assignments(pool, nodes);
        List<BalancedService> byAge = services.stream()
                .filter(service ->
                        service.wantsBalancer() || !service.addresses().isEmpty())
                .sorted(comparing((BalancedService each) -> each.meta().created())
                        .thenComparing(each -> each.meta().key()))
                .toList();
        byAge.forEach(service -> service.addresses().forEach(address -> draft.claim(address, service)));
        List<BalancedService> ours =
                byAge.stream().filter(BalancedService::wantsBalancer).toList();
        ours.forEach(service -> draft.requestOf(service).ifPresent(address -> draft.claim(address, service)));
        return ours.stream().map(draft::assign).toList();
    }

    private Assignment assign(BalancedService service) {
        List<Warning> warnings = new ArrayList<>();
        List<Port> ports = service.ports().stream()
                .filter(port -> canServe(port, warnings))
                .toList();
        List<IPAddress> addresses = ports.isEmpty()
                ? List.of()
                : service.families().stream()
                        .flatMap(family -> addressOf(service, family, warnings).stream())
                        .toList();
        List<IPAddress> sources = service.sourceRanges().stream()
                .flatMap(range -> Ips.block(range).stream())
                .toList();
        if (sources.size() < service.sourceRanges().size()) {
            // Leaving a range out could open the Service to everyone.
            warnings.add(new Warning(
                    "InvalidSourceRange",
                    "Nothing is served, since a source range is not a CIDR such as 192.0.2.0/24"));
            return new Assignment(service, addresses, List.of(), warnings);
        }
        List<Frontend> frontends = new ArrayList<>();
        for (IPAddress address : addresses) {
            List<Frontend.Backend> backends =
                    backendsByFamily.computeIfAbsent(Ips.family(address), any -> Backends.like(address, nodes));
            if (backends.isEmpty()) {
                warnings.add(new Warning(
                        "UnAvailableLoadBalancer",
                        "No node with an " + Ips.family(address) + " InternalIP is in service"));
            }
            ports.forEach(port -> frontends.add(new Frontend(
                    service.namespace(),
                    service.name(),
                    address,
                    port.port(),
                    port.nodePort(),
                    service.healthPort(),
                    service.sticky(),
                    sources,
                    backends)));
        }
        return new Assignment(service, addresses, frontends, warnings);
    }

    private static boolean canServe(Port port, List<Warning> warnings) {
        String subject = "Port " + port.port() + "/" + port.protocol() + " is not served: ";
        if (!port.protocol().equals("TCP")) {
            warnings.add(new Warning("UnsupportedProtocol", subject + "only TCP is balanced"));
            return false;
        }
        if (port.nodePort() == 0) {
            warnings.add(new Warning(
                    "NoNodePort", subject + "it has no node port. Set allocateLoadBalancerNodePorts to true"));
            return false;
        }
        return true;
    }

    private Optional<IPAddress> addressOf(BalancedService service, String family, List<Warning> warnings) {
        Predicate<IPAddress> held =
                address -> Ips.family(address).equals(family) && pool.contains(address) && holds(address, service);
        Optional<IPAddress> present = service.addresses().stream().filter(held).findFirst();
        Optional<IPAddress> request = requestOf(service);
        if (!service.requested().isEmpty()
                && request.filter(address -> holds(address, service)).isEmpty()) {
            var warning = new Warning(
                    "AddressUnavailable",
                    "spec.loadBalancerIP is not a free address of the pool, in one of the Service's families");
            if (!warnings.contains(warning)) {
                warnings.add(warning);
            }
            return present;
        }
        Optional<IPAddress> chosen =
                request.filter(held).or(() -> present).or(() -> pool.firstFree(family, holders.keySet()));
        chosen.ifPresentOrElse(
                address -> claim(address, service),
                () -> warnings.add(new Warning(
                        "PoolExhausted", "No " + family + " address is free. Add some to careen.load-balancer.pool")));
        return chosen;
    }

    private Optional<IPAddress> requestOf(BalancedService service) {
        return Ips.address(service.requested())
                .filter(address -> pool.contains(address) && service.families().contains(Ips.family(address)));
    }

    private void claim(IPAddress address, BalancedService service) {
        holders.putIfAbsent(address, service.meta().uid());
    }

    private boolean holds(IPAddress address, BalancedService service) {
        return service.meta().uid().equals(holders.get(address));
    }
}
