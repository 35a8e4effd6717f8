package dev.careen.kube.meta;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.careen.util.Json;
import dev.careen.util.SharedTrees;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The owner of an object, in that object's namespace. */
public record OwnerReference(String apiVersion, String kind, String name, String uid) {
    public OwnerReference {
        requireNonNull(apiVersion);
        requireNonNull(kind);
        requireNonNull(name);
        requireNonNull(uid);
    }

    public static @Nullable OwnerReference controllerIn(JsonNode references) {
        for (JsonNode reference : references) {
            if (Json.flag(reference, "controller")) {
                return SharedTrees.once(reference, OwnerReference::from);
            }
        }
        return null;
    }

    /** The first custom resource, or else the first. */
    static @Nullable OwnerReference anyIn(JsonNode references) {
        if (references.isEmpty()) {
            return null;
        }
        List<OwnerReference> all = Json.list(references, OwnerReference::from);
        return all.stream().filter(OwnerReference::isCustom).findFirst().orElse(all.get(0));
    }

    private static OwnerReference from(JsonNode json) {
        return Interned.once(new OwnerReference(
                Json.text(json, "apiVersion"),
                Json.text(json, "kind"),
                Json.text(json, "name"),
                Json.text(json, "uid")));
    }

    /** Whether it is a custom resource, and so probably an operator's. No built-in group that owns pods has a dot. */
    @JsonIgnore
    public boolean isCustom() {
        return apiVersion.contains(".");
    }

    /** Other projects' StatefulSets count too, since they make the same promise of one pod to a name. */
    @JsonIgnore
    public boolean isStatefulSet() {
        return kind.equals("StatefulSet");
    }

    /** Compares the group too: other projects have kinds called DaemonSet and StatefulSet. */
    public boolean is(Resource resource) {
        return kind.equals(resource.kind())
                && Math.max(apiVersion.indexOf('/'), 0) == resource.group().length()
                && apiVersion.startsWith(resource.group());
    }
}
