package dev.careen.loadbalancer;

import dev.careen.host.Ips;
import dev.careen.kube.meta.Address;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import inet.ipaddr.IPAddress;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A Service, as a load balancer sees it.
 *
 * @param ofOurClass whether it is of type LoadBalancer, and of Careen's class
 * @param requested its {@code loadBalancerIP}, or empty
 * @param healthPort where a node says whether it has a pod of the Service; 0 unless the traffic policy is Local
 * @param sticky whether a client should keep its node
 * @param addresses those in its status
 */
record BalancedService(
        ObjectMeta meta,
        boolean ofOurClass,
        List<Port> ports,
        List<String> families,
        String requested,
        List<String> sourceRanges,
        int healthPort,
        boolean sticky,
        List<IPAddress> addresses)
        implements KubeObject {

    static final String CLASS = "careen.dev/haproxy";
    static final String FINALIZER = "careen.dev/load-balancer";
    static final Kind<BalancedService> KIND = Kind.of(Resource.SERVICES, BalancedService::from);

    /** {@code nodePort} is 0 if it has none. */
    record Port(String protocol, int port, int nodePort) {}

    static BalancedService from(JsonNode json) {
        JsonNode spec = json.path("spec");
        return new BalancedService(
                ObjectMeta.from(json),
                Json.text(spec, "type").equals("LoadBalancer")
                        && Json.text(spec, "loadBalancerClass").equals(CLASS),
                Json.list(
                        spec.path("ports"),
                        port -> new Port(
                                Json.text(port, "protocol", "TCP"),
                                Json.integer(port, "port", 0),
                                Json.integer(port, "nodePort", 0))),
                Json.strings(spec.path("ipFamilies")),
                Json.text(spec, "loadBalancerIP"),
                sourceRanges(json),
                Json.text(spec, "externalTrafficPolicy").equals("Local")
                        ? Json.integer(spec, "healthCheckNodePort", 0)
                        : 0,
                Json.text(spec, "sessionAffinity").equals("ClientIP"),
                json.at("/status/loadBalancer/ingress")
                        .valueStream()
                        .flatMap(ingress -> Ips.address(Json.text(ingress, "ip")).stream())
                        .toList());
    }

    private static List<String> sourceRanges(JsonNode json) {
        List<String> field = Json.strings(json.at("/spec/loadBalancerSourceRanges"));
        String annotation =
                Json.text(json.at("/metadata/annotations"), "service.beta.kubernetes.io/load-balancer-source-ranges");
        List<String> ranges = field.isEmpty() && !annotation.isBlank() ? List.of(annotation.split(",", -1)) : field;
        return ranges.stream().map(String::strip).toList();
    }

    Address address() {
        return Resource.SERVICES.in(namespace()).named(name());
    }

    boolean wantsBalancer() {
        return ofOurClass && !meta.isTerminating();
    }

    boolean hasFinalizer() {
        return meta.finalizers().contains(FINALIZER);
    }

    boolean concernsUs() {
        return ofOurClass || hasFinalizer();
    }
}
