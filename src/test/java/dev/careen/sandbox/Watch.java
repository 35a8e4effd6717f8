package dev.careen.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A list and then a watch. If the watch breaks it lists again, so an object may be ADDED more than once. */
public final class Watch implements AutoCloseable {
    private final Kube kube;
    private final String query;
    private final BiConsumer<String, JsonNode> listener;
    private volatile InputStream events = InputStream.nullInputStream();
    private volatile boolean closed;

    Watch(Kube kube, String collection, BiConsumer<String, JsonNode> listener) {
        this.kube = kube;
        this.query = collection + (collection.contains("?") ? "&" : "?");
        this.listener = listener;
        open();
        Support.daemon(this::follow).start();
    }

    @Override
    public void close() {
        closed = true;
        try {
            events.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void open() {
        JsonNode page;
        String next = "";
        do {
            page = kube.get(query + "limit=500&continue=" + URLEncoder.encode(next, UTF_8));
            page.path("items").forEach(object -> listener.accept("ADDED", object));
            next = page.at("/metadata/continue").asString("");
        } while (!next.isEmpty());
        events = kube.stream(query + "watch=1&resourceVersion="
                + page.at("/metadata/resourceVersion").asString());
    }

    private void follow() {
        do {
            try (BufferedReader lines = new BufferedReader(new InputStreamReader(events, UTF_8))) {
                for (String line = lines.readLine(); line != null && !closed; line = lines.readLine()) {
                    JsonNode event = Json.parse(line);
                    String type = event.path("type").asString("ERROR");
                    if (!type.equals("ERROR")) {
                        listener.accept(type, event.path("object"));
                    }
                }
            } catch (IOException | JacksonException broken) {
                // The API server went away, perhaps in the middle of a line.
            }
        } while (reopen());
    }

    private boolean reopen() {
        while (!closed) {
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
            try {
                open();
                return true;
            } catch (UncheckedIOException | IllegalStateException stillDown) {
                // Try again until it is back.
            }
        }
        return false;
    }
}
