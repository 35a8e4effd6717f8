package dev.careen.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** An HTTP answer, from Careen or from the API server. */
public record Reply(int status, HttpHeaders headers, String text) {
    public JsonNode json() {
        return Json.parse(text);
    }

    /** The header's first value, or "" if there is none. */
    public String header(String name) {
        return headers.firstValue(name).orElse("");
    }

    public boolean succeeded() {
        return status / 100 == 2;
    }

    /** The body of a 2xx answer; any other answer throws. */
    public JsonNode ok() {
        if (!succeeded()) {
            throw new IllegalStateException("answered " + status + ": " + text);
        }
        return json();
    }

    /** The {@code items} of a 2xx answer. */
    public List<JsonNode> items() {
        return ok().path("items").valueStream().toList();
    }

    static Reply to(HttpRequest request, HttpClient client) {
        HttpResponse<String> response = send(request, client, HttpResponse.BodyHandlers.ofString());
        return new Reply(response.statusCode(), response.headers(), response.body());
    }

    static <T> HttpResponse<T> send(HttpRequest request, HttpClient client, HttpResponse.BodyHandler<T> body) {
        try {
            return client.send(request, body);
        } catch (IOException e) {
            throw new UncheckedIOException(request.method() + " " + request.uri() + ": " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
