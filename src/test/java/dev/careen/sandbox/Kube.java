package dev.careen.sandbox;

import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import javax.net.ssl.SSLContext;
import tools.jackson.databind.JsonNode;

/**
 * A small Kubernetes client that shares no code with Careen's. A body is anything that {@link Json#of} takes. Methods
 * that return a tree throw on a refusal; those that return a {@link Reply} do not.
 */
public final class Kube {
    private final URI server;
    private final HttpClient http;
    private final String token;
    private final Map<String, JsonNode> resourcesByKind = new ConcurrentHashMap<>();

    Kube(URI server, SSLContext trust, String token) {
        this(
                server,
                HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .sslContext(trust)
                        .build(),
                token);
    }

    private Kube(URI server, HttpClient http, String token) {
        this.server = server;
        this.http = http;
        this.token = token;
    }

    /** The same server, under another bearer token. */
    public Kube as(String token) {
        return new Kube(server, http, token);
    }

    public JsonNode get(String path) {
        return call("GET", path, null).ok();
    }

    public List<JsonNode> list(String path) {
        return call("GET", path, null).items();
    }

    public boolean exists(String path) {
        Reply reply = call("GET", path, null);
        return reply.status() != 404 && reply.ok().isObject();
    }

    public JsonNode post(String path, Object body) {
        return call("POST", path, body).ok();
    }

    /** A JSON merge patch, in which a list replaces the old one. */
    public JsonNode patch(String path, Object patch) {
        return call("PATCH", path, patch).ok();
    }

    /** A strategic merge patch, in which conditions, for one, merge by type. */
    public JsonNode strategicPatch(String path, Object patch) {
        return call("PATCH", path, patch, "application/strategic-merge-patch+json")
                .ok();
    }

    /** Deletes the object, if it is there. */
    public void delete(String path) {
        Reply reply = call("DELETE", path, null);
        if (reply.status() != 404) {
            reply.ok();
        }
    }

    public List<JsonNode> apply(String yaml) {
        return apply("default", yaml);
    }

    /** Applies each document on the server's side; those that name no namespace go into the given one. */
    public List<JsonNode> apply(String namespace, String yaml) {
        return Json.documents(yaml).stream()
                .map(object -> {
                    String path = pathOf(namespace, object) + "?fieldManager=sandbox&force=true";
                    return call("PATCH", path, object, "application/apply-patch+yaml")
                            .ok();
                })
                .toList();
    }

    /** Reports each object of a collection as ADDED before it returns, and then every change, until closed. */
    public Watch watch(String collection, BiConsumer<String, JsonNode> listener) {
        return new Watch(this, collection, listener);
    }

    public Reply call(String method, String path, Object body) {
        return call(method, path, body, method.equals("PATCH") ? "application/merge-patch+json" : "application/json");
    }

    public Reply call(String method, String path, Object body, String contentType) {
        var content = body == null
                ? HttpRequest.BodyPublishers.noBody()
                : HttpRequest.BodyPublishers.ofString(Json.of(body).toString());
        return Reply.to(
                request(path)
                        .header("Content-Type", contentType)
                        .method(method, content)
                        .build(),
                http);
    }

    /** The path of an object that states its apiVersion, kind and name. */
    public String pathOf(String defaultNamespace, JsonNode object) {
        String version = object.path("apiVersion").asString();
        String kind = object.path("kind").asString();
        String group = (version.contains("/") ? "/apis/" : "/api/") + version;
        JsonNode resource = resourcesByKind.computeIfAbsent(version + "/" + kind, key -> discover(group, kind));
        String scope = resource.path("namespaced").asBoolean()
                ? "/namespaces/" + object.at("/metadata/namespace").asString(defaultNamespace)
                : "";
        return group + scope + "/" + resource.path("name").asString() + "/" + Json.name(object);
    }

    InputStream stream(String path) {
        return Reply.send(request(path).build(), http, HttpResponse.BodyHandlers.ofInputStream())
                .body();
    }

    private JsonNode discover(String group, String kind) {
        return get(group)
                .path("resources")
                .valueStream()
                .filter(resource -> resource.path("kind").asString().equals(kind))
                .filter(resource -> !resource.path("name").asString().contains("/"))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(group + " has no kind " + kind));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(server.resolve(path))
                .timeout(Duration.ofMinutes(2))
                .header("Authorization", "Bearer " + token);
    }
}
