package dev.careen.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A call to Careen in the making. */
public final class Request {
    private final String method;
    private final URI uri;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private HttpRequest.BodyPublisher content = HttpRequest.BodyPublishers.noBody();

    Request(String method, URI uri) {
        this.method = method;
        this.uri = uri;
        token(Sandbox.ADMIN);
    }

    public Request token(String token) {
        return header("Authorization", "Bearer " + token);
    }

    public Request anonymous() {
        headers.remove("Authorization");
        return this;
    }

    public Request header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    /** Sends anything that {@link Json#of} takes, as JSON. */
    public Request json(Object body) {
        return body("application/json", Json.of(body).toString().getBytes(UTF_8));
    }

    /** Sends the text as it is. */
    public Request yaml(String text) {
        return body("application/yaml", text.getBytes(UTF_8));
    }

    public Request body(String contentType, byte[] bytes) {
        content = HttpRequest.BodyPublishers.ofByteArray(bytes);
        return header("Content-Type", contentType);
    }

    public Reply send() {
        return Reply.to(build(), RunningCareen.HTTP);
    }

    /** Returns as soon as the headers have come; close the body to hang up. */
    public HttpResponse<Stream<String>> stream() {
        return Reply.send(build(), RunningCareen.HTTP, HttpResponse.BodyHandlers.ofLines());
    }

    private HttpRequest build() {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(uri).method(method, content).timeout(Duration.ofMinutes(5));
        headers.forEach(request::header);
        return request.build();
    }
}
