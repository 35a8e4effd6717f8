package dev.careen.kube.snapshot;

import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.service.EndpointSlice;
import dev.careen.kube.model.service.EndpointSlice.Endpoint;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.webhook.Webhook;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Traces a Service to the pods and nodes that serve it. */
public final class Endpoints {
    private Endpoints() {}

    /** A webhook's ready backends; empty if they cannot be traced, as behind a URL or an external name. */
    public static Optional<List<Endpoint>> backendsOf(Webhook webhook, Snapshot cluster) {
        Ref service = webhook.service();
        if (service == null || !cluster.of(EndpointSlice.KIND).isKnownIn(service.namespace())) {
            return Optional.empty();
        }
        boolean external = cluster.of(Service.KIND)
                .find(service.key())
                .filter(found -> found.type().equals("ExternalName"))
                .isPresent();
        return external ? Optional.empty() : Optional.of(readyOf(cluster, service.namespace(), service.name()));
    }

    /** Whether the webhook is known to have no ready backend. */
    public static boolean isDown(Webhook webhook, Snapshot cluster) {
        return backendsOf(webhook, cluster).filter(List::isEmpty).isPresent();
    }

    /** Each ready endpoint once. Slices trail their pods, so what the pod says now counts. */
    public static List<Endpoint> readyOf(Snapshot cluster, String namespace, String service) {
        return readyOf(cluster, namespace, service, any -> true);
    }

    /** The same, of only some of the Service's slices. */
    public static List<Endpoint> readyOf(
            Snapshot cluster, String namespace, String service, Predicate<EndpointSlice> among) {
        Set<Endpoint> ready = new LinkedHashSet<>();
        whileReadyOf(cluster, namespace, service, among, endpoint -> {
            ready.add(endpoint);
            return true;
        });
        return List.copyOf(ready);
    }

    /**
     * Hands the same endpoints to {@code goOn}, once for each slice that lists them, until that says no. Returns whether it
     * never did.
     */
    public static boolean whileReadyOf(
            Snapshot cluster,
            String namespace,
            String service,
            Predicate<EndpointSlice> among,
            Predicate<Endpoint> goOn) {
        String key = ObjectMeta.key(namespace, service);
        Table<Pod> pods = cluster.of(Pod.KIND);
        boolean unreadyToo = cluster.of(Service.KIND)
                .find(key)
                .filter(Service::publishesUnready)
                .isPresent();
        for (EndpointSlice slice : cluster.of(EndpointSlice.KIND).by(EndpointSlice.BY_SERVICE, key)) {
            for (Endpoint listed : among.test(slice) ? slice.ready() : List.<Endpoint>of()) {
                Pod pod = pods.find(namespace, listed.pod()).orElse(null);
                boolean serves = pod == null
                        || pod.isReady()
                        || (unreadyToo && pod.isActive() && !pod.node().isEmpty());
                if (serves && !goOn.test(pod == null ? listed : new Endpoint(pod.name(), pod.node(), ""))) {
                    return false;
                }
            }
        }
        return true;
    }
}
