package dev.careen.kube.snapshot;

import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.service.EndpointSlice;
import dev.careen.kube.model.service.EndpointSlice.Endpoint;
import java.util.List;
import java.util.stream.Stream;

/** Traces a Service to the pods and nodes that serve it. */
public final class Endpoints {
    private Endpoints() {}

    /** Each ready endpoint once. Slices trail their pods, so what the pod says now counts. */
    public static List<Endpoint> readyOf(Snapshot cluster, String namespace, String service) {
        Table<Pod> pods = cluster.of(Pod.KIND);
        return cluster.of(EndpointSlice.KIND).by(EndpointSlice.BY_SERVICE, ObjectMeta.key(namespace, service)).stream()
                .flatMap(slice -> slice.ready().stream())
                .flatMap(endpoint -> pods.find(namespace, endpoint.pod())
                        .map(pod -> pod.isReady()
                                ? Stream.of(new Endpoint(pod.name(), pod.node()))
                                : Stream.<Endpoint>empty())
                        .orElseGet(() -> Stream.of(endpoint)))
                .distinct()
                .toList();
    }
}
