package dev.careen.cluster.api;

import dev.careen.cluster.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/**
 * The namespaced resources that the cluster serves, custom ones too.
 *
 * @param resources each once, in its preferred version
 * @param unavailable the group versions whose server does not answer, so that their resources are unknown
 */
public record Discovery(List<Served> resources, List<String> unavailable) {
    private static final String DOCUMENT = "APIGroupDiscoveryList";
    private static final String ACCEPT = "application/json;g=apidiscovery.k8s.io;v=v2;as=" + DOCUMENT
            + ",application/json;g=apidiscovery.k8s.io;v=v2beta1;as=" + DOCUMENT;

    /** A resource and the verbs that it supports. */
    public record Served(Resource resource, List<String> verbs) {}

    public static Discovery read(KubeApi api) {
        Map<String, Served> served = new LinkedHashMap<>();
        SortedSet<String> unavailable = new TreeSet<>();
        for (String root : List.of("/api", "/apis")) {
            JsonNode document = api.getPath(root, ACCEPT);
            if (!Json.text(document, "kind").equals(DOCUMENT)) {
                throw ApiFailure.noAnswer("discover " + root, "it does not serve aggregated discovery");
            }
            for (JsonNode group : document.path("items")) {
                String name = Json.text(group.path("metadata"), "name");
                for (JsonNode version : group.path("versions")) {
                    if (Json.text(version, "freshness").equals("Stale")) {
                        unavailable.add(name + "/" + Json.text(version, "version"));
                    } else {
                        namespaced(name, version)
                                .forEach(each ->
                                        served.putIfAbsent(each.resource().toString(), each));
                    }
                }
            }
        }
        return new Discovery(List.copyOf(served.values()), List.copyOf(unavailable));
    }

    public List<Served> supporting(String... verbs) {
        return resources.stream()
                .filter(each -> each.verbs().containsAll(List.of(verbs)))
                .toList();
    }

    private static List<Served> namespaced(String group, JsonNode version) {
        return version.path("resources")
                .valueStream()
                .filter(entry -> Json.text(entry, "scope").equals("Namespaced"))
                .map(entry -> new Served(
                        new Resource(
                                group,
                                Json.text(version, "version"),
                                Json.text(entry, "resource"),
                                Json.text(entry.at("/responseKind/kind"))),
                        Json.strings(entry.path("verbs"))))
                .toList();
    }
}
