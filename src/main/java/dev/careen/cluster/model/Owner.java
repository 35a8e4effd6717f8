package dev.careen.cluster.model;

import static java.util.Objects.requireNonNull;

import dev.careen.cluster.Json;
import dev.careen.cluster.api.Resource;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The controller of an object, in that object's namespace. */
public record Owner(String apiVersion, String kind, String name, String uid) {
    public Owner {
        requireNonNull(apiVersion);
        requireNonNull(kind);
        requireNonNull(name);
        requireNonNull(uid);
    }

    static @Nullable Owner controllerIn(JsonNode references) {
        for (JsonNode reference : references) {
            if (Json.flag(reference, "controller")) {
                return Shared.once(new Owner(
                        Json.text(reference, "apiVersion"),
                        Json.text(reference, "kind"),
                        Json.text(reference, "name"),
                        Json.text(reference, "uid")));
            }
        }
        return null;
    }

    /** Compares the group too: other projects have kinds called DaemonSet and StatefulSet. */
    public boolean is(Resource resource) {
        return kind.equals(resource.kind())
                && apiVersion.substring(0, Math.max(apiVersion.indexOf('/'), 0)).equals(resource.group());
    }
}
