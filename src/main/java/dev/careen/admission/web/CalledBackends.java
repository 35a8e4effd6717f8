package dev.careen.admission.web;

import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.service.EndpointSlice.Endpoint;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.webhook.Webhook;
import dev.careen.kube.snapshot.Endpoints;
import dev.careen.kube.snapshot.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The endpoints that a call to a webhook can reach: those behind the Service's port that it names.
 *
 * @param ready null where they cannot be traced
 * @param unreachable why there are none, where the Service or its port is at fault
 */
record CalledBackends(
        @Nullable List<Endpoint> ready, @Nullable String unreachable) {
    static CalledBackends of(Webhook webhook, Snapshot cluster) {
        Ref ref = webhook.service();
        List<Endpoint> onAnyPort = Endpoints.backendsOf(webhook, cluster).orElse(null);
        if (ref == null || onAnyPort == null || !cluster.of(Service.KIND).isKnown()) {
            return new CalledBackends(null, null);
        }
        Service service = cluster.of(Service.KIND).find(ref.key()).orElse(null);
        if (service == null) {
            return new CalledBackends(List.of(), ref + " does not exist.");
        }
        String port = service.tcpPorts().get(webhook.servicePort());
        if (port == null) {
            return new CalledBackends(List.of(), ref + " has no TCP port " + webhook.servicePort() + ".");
        }
        List<Endpoint> ready = Endpoints.readyOf(
                cluster, ref.namespace(), ref.name(), slice -> slice.ports().contains(port));
        return new CalledBackends(
                ready,
                ready.isEmpty() && !onAnyPort.isEmpty()
                        ? "No ready endpoint of " + ref + " has the target of its port " + webhook.servicePort() + "."
                        : null);
    }
}
