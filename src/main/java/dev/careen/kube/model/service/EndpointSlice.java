package dev.careen.kube.model.service;

import static java.util.stream.Collectors.toSet;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Some of a Service's ready endpoints. {@code service} is that Service's key, and {@code ports} are names. */
public record EndpointSlice(ObjectMeta meta, String service, List<String> ports, List<Endpoint> ready)
        implements KubeObject {
    /** {@code pod} is a name in the slice's namespace. Either part is empty if the slice does not say. Only one that is no pod has an {@code address}, since a pod may have several. */
    public record Endpoint(String pod, String node, String address) {}

    public static final Index<EndpointSlice> BY_SERVICE = Index.by(EndpointSlice::service);
    /** By the nodes that have a ready endpoint in it. */
    public static final Index<EndpointSlice> BY_NODE =
            new Index<>(slice -> slice.ready.stream().map(Endpoint::node).collect(toSet()));

    public static final Kind<EndpointSlice> KIND = Kind.of(
                    new Resource("discovery.k8s.io", "v1", "endpointslices", "EndpointSlice"), EndpointSlice::from)
            .indexed(BY_SERVICE)
            .indexed(BY_NODE);

    static EndpointSlice from(JsonNode json) {
        ObjectMeta meta = ObjectMeta.from(json);
        String service = meta.labels().get("kubernetes.io/service-name");
        List<Endpoint> ready = new ArrayList<>();
        for (JsonNode endpoint : json.path("endpoints")) {
            if (endpoint.path("conditions").path("ready").booleanValue(true)) {
                ready.add(endpoint(endpoint));
            }
        }
        return new EndpointSlice(
                meta,
                service == null ? "" : ObjectMeta.key(meta.namespace(), service),
                Json.list(json.path("ports"), port -> Json.text(port, "name").intern()),
                List.copyOf(ready));
    }

    private static Endpoint endpoint(JsonNode json) {
        String node = Json.text(json, "nodeName").intern();
        return Json.text(json.path("targetRef"), "kind").equals("Pod")
                ? new Endpoint(Json.text(json.path("targetRef"), "name"), node, "")
                : new Endpoint("", node, json.at("/addresses/0").asString(""));
    }
}
