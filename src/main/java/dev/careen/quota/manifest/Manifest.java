package dev.careen.quota.manifest;

import dev.careen.kube.client.Discovery;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.storage.PersistentVolumeClaim;
import dev.careen.util.Json;
import dev.careen.util.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One object of a body, checked, and without what the server would ignore: its status and most of its metadata. */
public final class Manifest {
    private static final Set<String> CLUSTER_SCOPED =
            Set.of("/Namespace", "scheduling.k8s.io/PriorityClass", "node.k8s.io/RuntimeClass");

    private final Field source;
    private final String type;
    private final String name;
    private final String namespace;
    private final Form form;

    /** An object that names no namespace goes into the given one. */
    Manifest(Field object, String apiVersion, String kind, String defaultNamespace) {
        Field metadata = object.at("metadata");
        String generated = metadata.at("generateName").text();
        this.name = metadata.at("name").text();
        String label = Text.oneLine(kind + " " + (name.isEmpty() ? generated : name), 300);
        this.source = new Field(object.document(), label, object.path(), object.value());
        this.type = typeOf(apiVersion, kind);
        this.form = formOf(kind);
        String named = metadata.at("namespace").text();
        this.namespace = CLUSTER_SCOPED.contains(type) ? "" : named.isEmpty() ? defaultNamespace : named;
        // A file such as a Kustomization has no name.
        source.at("metadata").at("name").check(mayBeCustom() || !(name + generated).isEmpty(), "is required");
        Shapes.check(form, source);
    }

    /** Reads a claim, or a template of one, that has passed the checks. */
    public static PersistentVolumeClaim claimIn(JsonNode claim) {
        return PersistentVolumeClaim.from(cleaned(claim));
    }

    public Form form() {
        return form;
    }

    /** Empty if the server is to make one up. */
    public String name() {
        return name;
    }

    /** Equal for two manifests of one object. */
    public String id() {
        return name.isEmpty() ? source.document().number() + " " + source.path() : idOf(type, name);
    }

    public boolean is(Resource resource) {
        return type.equals(resource.group() + "/" + resource.kind());
    }

    public boolean belongsIn(String other) {
        return namespace.isEmpty() || namespace.equals(other);
    }

    public void requireIn(String other) {
        String complaint =
                "is %s, but the check is for %s. Check each namespace's objects there, or leave the field out";
        source.at("metadata")
                .at("namespace")
                .check(belongsIn(other), complaint.formatted(Text.oneLine(namespace, 63), other));
    }

    /** Whether the cluster has its kind. One that no later definition could supply either is refused. */
    public boolean isServedBy(Discovery cluster) {
        boolean served = cluster.served().stream().anyMatch(each -> is(each.resource()));
        source.at("kind").check(served || mayBeCustom(), "is not one that the cluster has under this apiVersion");
        return served;
    }

    public JsonNode spec() {
        return source.value().path("spec");
    }

    public JsonNode json() {
        ObjectNode json = cleaned(source.value());
        json.withObjectProperty("metadata").put("namespace", namespace);
        return json;
    }

    /** The {@link #id} of the object that made this one, as the output of {@code kubectl get} shows it. */
    Optional<String> controller() {
        return source.value()
                .at("/metadata/ownerReferences")
                .valueStream()
                .filter(owner -> Json.flag(owner, "controller"))
                .map(owner -> idOf(
                        typeOf(Json.text(owner, "apiVersion"), Json.text(owner, "kind")), Json.text(owner, "name")))
                .findFirst();
    }

    /** As a message names it: {@code Deployment web}. */
    @Override
    public String toString() {
        return source.object();
    }

    /** A custom resource's group has a dot. */
    private boolean mayBeCustom() {
        return type.substring(0, type.indexOf('/')).contains(".");
    }

    /** A near miss would pass for a kind that costs nothing. */
    private Form formOf(String kind) {
        Form near = Form.resembling(kind).orElse(Form.OTHER);
        if (near == Form.OTHER || is(near.resource())) {
            return near;
        }
        if (mayBeCustom()) {
            return Form.OTHER;
        }
        Resource meant = near.resource();
        throw kind.equals(meant.kind())
                ? source.at("apiVersion").wrong("must be " + meant.apiVersion())
                : source.at("kind").wrong("must be spelled " + meant.kind());
    }

    private String idOf(String objectType, String objectName) {
        return objectType + " " + namespace + "/" + objectName;
    }

    private static String typeOf(String apiVersion, String kind) {
        return apiVersion.substring(0, Math.max(apiVersion.indexOf('/'), 0)) + "/" + kind;
    }

    private static ObjectNode cleaned(JsonNode object) {
        ObjectNode json = Json.object();
        object.forEachEntry(json::set);
        json.remove("status");
        ObjectNode metadata = json.putObject("metadata");
        object.path("metadata").forEachEntry(metadata::set);
        metadata.retain(List.of("name", "annotations"));
        return json;
    }
}
