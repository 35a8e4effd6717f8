package dev.careen.kube.model.service;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.util.Json;
import tools.jackson.databind.JsonNode;

/**
 * A Service.
 *
 * @param nodePorts how many node ports it takes
 * @param localTraffic whether {@code externalTrafficPolicy} is Local
 */
public record Service(ObjectMeta meta, String type, Selector selector, int nodePorts, boolean localTraffic)
        implements KubeObject {
    public static final Kind<Service> KIND = Kind.of(Resource.SERVICES, Service::from);

    public static Service from(JsonNode json) {
        JsonNode spec = json.path("spec");
        String type = Json.text(spec, "type", "ClusterIP");
        boolean allocates = type.equals("NodePort")
                || spec.path("allocateLoadBalancerNodePorts").booleanValue(true);
        long nodePorts = spec.path("ports")
                .valueStream()
                .filter(port -> allocates || Json.integer(port, "nodePort", 0) > 0)
                .count();
        return new Service(
                ObjectMeta.from(json),
                type,
                spec.path("selector").isEmpty() ? Selector.NOTHING : Selector.of(Json.stringMap(spec.path("selector"))),
                type.equals("NodePort") || type.equals("LoadBalancer") ? (int) nodePorts : 0,
                Json.text(spec, "externalTrafficPolicy").equals("Local"));
    }

    public Ref ref() {
        return Ref.of("Service", this);
    }
}
