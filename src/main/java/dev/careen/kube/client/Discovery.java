package dev.careen.kube.client;

import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/**
 * The resources that the cluster serves, custom ones too.
 *
 * @param served each once, in its preferred version
 * @param unavailable the group versions whose server does not answer, so that their resources are unknown
 */
public record Discovery(List<Served> served, List<String> unavailable) {
    private static final String DOCUMENT = "APIGroupDiscoveryList";
    private static final String ACCEPT = "application/json;g=apidiscovery.k8s.io;v=v2;as=" + DOCUMENT
            + ",application/json;g=apidiscovery.k8s.io;v=v2beta1;as=" + DOCUMENT;

    /** A resource and the verbs that it supports. */
    public record Served(Resource resource, boolean namespaced, List<String> verbs) {
        private static Served from(String group, String version, JsonNode entry) {
            return new Served(
                    new Resource(
                            group, version, Json.text(entry, "resource"), Json.text(entry.at("/responseKind/kind"))),
                    Json.text(entry, "scope").equals("Namespaced"),
                    Json.strings(entry.path("verbs")));
        }
    }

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
                    String number = Json.text(version, "version");
                    if (Json.text(version, "freshness").equals("Stale")) {
                        unavailable.add(name + "/" + number);
                    } else {
                        Json.list(version.path("resources"), entry -> Served.from(name, number, entry))
                                .forEach(each ->
                                        served.putIfAbsent(each.resource().toString(), each));
                    }
                }
            }
        }
        return new Discovery(List.copyOf(served.values()), List.copyOf(unavailable));
    }

    /** The namespaced resources that support all these verbs. */
    public List<Resource> namespaced(String... verbs) {
        return served.stream()
                .filter(each -> each.namespaced() && each.verbs().containsAll(List.of(verbs)))
                .map(Served::resource)
                .toList();
    }
}
