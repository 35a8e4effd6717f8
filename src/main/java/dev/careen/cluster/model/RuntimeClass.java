package dev.careen.cluster.model;

import dev.careen.cluster.Json;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.view.Kind;
import java.util.List;

/** What admission adds to a pod that names this runtime class. */
public record RuntimeClass(Meta meta, Amounts overhead, Selector nodeSelector, List<Toleration> tolerations)
        implements Stored {
    public static final Kind<RuntimeClass> KIND = Kind.of(
            new Resource("node.k8s.io", "v1", "runtimeclasses", "RuntimeClass"),
            json -> new RuntimeClass(
                    Meta.from(json),
                    Amounts.from(json.at("/overhead/podFixed")),
                    Selector.of(Json.stringMap(json.at("/scheduling/nodeSelector"))),
                    Json.list(json.at("/scheduling/tolerations"), Toleration::from)));
}
