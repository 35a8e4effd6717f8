package dev.careen.sandbox;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The moments at which a Service lost its last ready endpoint, as its EndpointSlices tell. */
public final class Outages {
    private final Map<String, Long> readyBySlice = new HashMap<>();
    private final List<Instant> starts = new ArrayList<>();

    Outages(Fixture fixture, String service) {
        fixture.onClose(fixture.kube().watch(slicesOf(fixture, service), this::observe)::close);
    }

    public synchronized List<Instant> starts() {
        return List.copyOf(starts);
    }

    public synchronized int count() {
        return starts.size();
    }

    public synchronized long readyNow() {
        return readyBySlice.values().stream().mapToLong(Long::longValue).sum();
    }

    static String slicesOf(Fixture fixture, String service) {
        return fixture.path("endpointslices?labelSelector=kubernetes.io/service-name%3D" + service);
    }

    static long readyEndpoints(JsonNode slice) {
        return slice.path("endpoints")
                .valueStream()
                .filter(endpoint -> endpoint.at("/conditions/ready").asBoolean(false))
                .count();
    }

    private synchronized void observe(String type, JsonNode slice) {
        boolean wasServing = readyNow() > 0;
        readyBySlice.put(Json.name(slice), type.equals("DELETED") ? 0 : readyEndpoints(slice));
        if (wasServing && readyNow() == 0) {
            starts.add(Instant.now());
        }
    }
}
