package dev.careen.kube.model.workload;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.pod.PodTemplate;
import dev.careen.util.Json;
import tools.jackson.databind.JsonNode;

/** A template that a StatefulSet or a DaemonSet has had. */
public record ControllerRevision(ObjectMeta meta, PodTemplate template) implements KubeObject {
    public static final String TEMPLATE = "/data/spec/template";
    public static final Kind<ControllerRevision> KIND =
            Kind.of(new Resource("apps", "v1", "controllerrevisions", "ControllerRevision"), ControllerRevision::from);

    /** The API server does not check a revision's data, and other controllers keep what they like in it. */
    private static ControllerRevision from(JsonNode json) {
        try {
            return new ControllerRevision(ObjectMeta.from(json), PodTemplate.from(json.at(TEMPLATE)));
        } catch (IllegalArgumentException notATemplate) {
            return new ControllerRevision(ObjectMeta.from(json), PodTemplate.from(Json.object()));
        }
    }
}
