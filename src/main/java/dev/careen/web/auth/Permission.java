package dev.careen.web.auth;

import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A verb on a resource, or else on a URL. An empty namespace or name means all of them. */
record Permission(String verb, @Nullable Resource resource, String namespace, String name, String url) {
    static Permission toGet(String url) {
        return new Permission("get", null, "", "", url);
    }

    ObjectNode toReviewSpec() {
        ObjectNode spec = Json.object();
        if (resource == null) {
            spec.putObject("nonResourceAttributes").put("verb", verb).put("path", url);
        } else {
            spec.putObject("resourceAttributes")
                    .put("verb", verb)
                    .put("group", resource.group())
                    .put("resource", resource.plural())
                    .put("namespace", namespace)
                    .put("name", name);
        }
        return spec;
    }

    @Override
    public String toString() {
        if (resource == null) {
            return verb + " " + url;
        }
        if (!name.isEmpty()) {
            return verb + " " + resource + " " + name;
        }
        return verb + " " + resource + (namespace.isEmpty() ? " cluster-wide" : " in namespace " + namespace);
    }
}
