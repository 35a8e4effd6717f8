package dev.careen.loadbalancer;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.model.node.Node;
import dev.careen.util.Json;
import inet.ipaddr.IPAddress;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Every call that the load balancer controller makes. Each answer goes into the view. */
@Component
final class BalancerCalls {
    private final KubeApi api;
    private final ClusterView view;

    BalancerCalls(KubeApi api, ClusterView view) {
        this.api = api;
        this.view = view;
    }

    BalancedService setFinalizer(BalancedService service, boolean present) {
        List<String> finalizers = new ArrayList<>(service.meta().finalizers());
        finalizers.remove(BalancedService.FINALIZER);
        if (present) {
            finalizers.add(BalancedService.FINALIZER);
        }
        ObjectNode patch = service.meta().guardedPatch();
        patch.withObjectProperty("metadata").set("finalizers", Json.tree(finalizers));
        return view.observe(BalancedService.KIND, api.mergePatch(service.address(), patch));
    }

    BalancedService publish(BalancedService service, List<IPAddress> addresses) {
        ObjectNode patch = service.meta().guardedPatch();
        ArrayNode ingress = patch.withArray("/status/loadBalancer/ingress");
        // With the default mode, kube-proxy would take traffic for the address past the balancer.
        addresses.forEach(address ->
                ingress.addObject().put("ip", address.toCanonicalString()).put("ipMode", "Proxy"));
        return view.observe(
                BalancedService.KIND, api.mergePatch(service.address().sub("status"), patch));
    }

    /** An empty mark removes the annotation. */
    void mark(Node node, String mark) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .put("uid", node.meta().uid())
                .putObject("annotations")
                .put(Marks.BALANCER, mark.isEmpty() ? null : mark);
        view.observe(Node.KIND, api.mergePatch(node.address(), patch));
    }
}
