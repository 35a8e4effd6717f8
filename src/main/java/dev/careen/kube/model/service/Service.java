package dev.careen.kube.model.service;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.meta.selector.LabelKeys;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.util.Json;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * A Service.
 *
 * @param tcpPorts the name of each TCP port, by its number
 * @param nodePorts how many node ports it takes
 * @param localTraffic whether {@code externalTrafficPolicy} is Local
 * @param publishesUnready whether pods that are not Ready are endpoints too
 * @param hasPorts false for one that only gives its pods names
 * @param onlyMetrics whether every port serves metrics, going by its name or else by the Service's
 */
public record Service(
        ObjectMeta meta,
        String type,
        Selector selector,
        Map<Integer, String> tcpPorts,
        int nodePorts,
        boolean localTraffic,
        boolean publishesUnready,
        boolean hasPorts,
        boolean onlyMetrics,
        Reach reach)
        implements KubeObject {
    /** How it is reached other than by its name: its own and its balancer's addresses, and its ports on every node. */
    public record Reach(Set<String> addresses, Set<Integer> nodePorts) {
        static Reach from(JsonNode json) {
            JsonNode spec = json.path("spec");
            Set<String> addresses = new HashSet<>(Json.strings(spec.path("clusterIPs")));
            addresses.add(Json.text(spec, "clusterIP"));
            addresses.addAll(Json.strings(spec.path("externalIPs")));
            for (JsonNode balancer : json.path("status").path("loadBalancer").path("ingress")) {
                Collections.addAll(addresses, Json.text(balancer, "ip"), Json.text(balancer, "hostname"));
            }
            return new Reach(
                    Set.copyOf(addresses),
                    Set.copyOf(Json.list(spec.path("ports"), port -> Json.integer(port, "nodePort", 0))));
        }
    }

    /** By namespace. */
    public static final Index<Service> BALANCED_LOCALLY =
            Index.by(service -> service.isBalancedLocally() ? service.namespace() : "");

    public static final Index<Service> BY_LABEL =
            new Index<>(service -> LabelKeys.of(service.namespace(), service.selector));

    public static final Kind<Service> KIND =
            Kind.of(Resource.SERVICES, Service::from).indexed(BY_LABEL).indexed(BALANCED_LOCALLY);

    private static final Pattern METRICS = Pattern.compile("(^|-)(metrics?|prometheus|prom|exporter|telemetry)($|-)");

    public static Service from(JsonNode json) {
        boolean namedForMetrics = ("-" + Json.text(json.path("metadata"), "name")).endsWith("-metrics");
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
                spec.path("selector").isEmpty() ? Selector.NOTHING : Selector.ofLabels(spec.path("selector")),
                spec.path("ports")
                        .valueStream()
                        .filter(port -> Json.text(port, "protocol", "TCP").equals("TCP"))
                        .collect(toUnmodifiableMap(
                                port -> Json.integer(port, "port", 0),
                                port -> Json.text(port, "name").intern(),
                                (first, same) -> first)),
                type.equals("NodePort") || type.equals("LoadBalancer") ? (int) nodePorts : 0,
                Json.text(spec, "externalTrafficPolicy").equals("Local"),
                Json.flag(spec, "publishNotReadyAddresses"),
                !spec.path("ports").isEmpty(),
                !spec.path("ports").isEmpty()
                        && spec.path("ports")
                                .valueStream()
                                .allMatch(port -> METRICS.matcher(Json.text(port, "name"))
                                                .find()
                                        || (namedForMetrics
                                                && Json.text(port, "name").matches("|https?|web"))),
                Reach.from(json));
    }

    /** Whether its load balancer reaches only the pods on the nodes that it sends to. */
    public boolean isBalancedLocally() {
        return localTraffic && type.equals("LoadBalancer");
    }

    /** Such a Service is down whenever its pod is, and no number of replicas changes that. */
    public boolean namesOnePod() {
        return selector.mentions("statefulset.kubernetes.io/pod-name")
                || selector.mentions("apps.kubernetes.io/pod-index");
    }

    public Ref ref() {
        return Ref.of("Service", this);
    }
}
