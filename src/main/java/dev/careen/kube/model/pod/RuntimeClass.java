package dev.careen.kube.model.pod;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.node.Toleration;
import dev.careen.util.Json;
import java.util.List;

/** What admission adds to a pod that names this runtime class. */
public record RuntimeClass(ObjectMeta meta, Amounts overhead, Selector nodeSelector, List<Toleration> tolerations)
        implements KubeObject {
    public static final Kind<RuntimeClass> KIND = Kind.of(
            new Resource("node.k8s.io", "v1", "runtimeclasses", "RuntimeClass"),
            json -> new RuntimeClass(
                    ObjectMeta.from(json),
                    Amounts.from(json.path("overhead").path("podFixed")),
                    Selector.of(Json.stringMap(json.path("scheduling").path("nodeSelector"))),
                    Json.list(json.path("scheduling").path("tolerations"), Toleration::from)));
}
