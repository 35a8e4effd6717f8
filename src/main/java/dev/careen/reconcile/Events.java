package dev.careen.reconcile;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.util.DeduplicatingLogger;
import dev.careen.util.Text;
import dev.careen.util.Threads;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Records Kubernetes Events in the background. Nothing depends on them, so a repeat, or one that cannot be written, is dropped. */
@Component
public final class Events implements AutoCloseable {
    private final KubeApi api;
    private final Clock clock;
    private final DeduplicatingLogger problems = new DeduplicatingLogger(Events.class, "Recording Events");
    private final Cache<String, Boolean> recent = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();
    private final ExecutorService writer = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(1000),
            Threads.named("events"),
            new ThreadPoolExecutor.DiscardPolicy());

    Events(KubeApi api, Clock clock) {
        this.api = api;
        this.clock = clock;
    }

    public void normal(Resource resource, KubeObject object, String reason, String message) {
        record("Normal", resource, object.meta(), reason, message);
    }

    public void warning(Resource resource, KubeObject object, String reason, String message) {
        record("Warning", resource, object.meta(), reason, message);
    }

    private void record(String type, Resource resource, ObjectMeta object, String reason, String message) {
        if (recent.asMap().putIfAbsent(object.uid() + reason + message, true) != null) {
            return;
        }
        String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
        ObjectNode event = Resource.EVENTS
                .newObject()
                .put("type", type)
                .put("reason", reason)
                .put("message", Text.oneLine(message, 1000))
                .put("count", 1)
                .put("firstTimestamp", now)
                .put("lastTimestamp", now)
                .put("reportingComponent", "careen");
        event.putObject("metadata").put("name", "careen." + UUID.randomUUID());
        event.putObject("source").put("component", "careen");
        event.set(
                "involvedObject",
                resource.newObject()
                        .put("namespace", object.namespace())
                        .put("name", object.name())
                        .put("uid", object.uid()));
        writer.execute(() -> write(object.namespace().isEmpty() ? "default" : object.namespace(), event));
    }

    private void write(String namespace, JsonNode event) {
        try {
            api.create(Resource.EVENTS.in(namespace), event);
            problems.clear();
        } catch (ApiFailure failure) {
            if (!failure.isTransient()) {
                problems.raise(failure);
            }
        }
    }

    @Override
    public void close() {
        writer.shutdown();
    }
}
