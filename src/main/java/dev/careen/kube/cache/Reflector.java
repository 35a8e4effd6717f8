package dev.careen.kube.cache;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.Address;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.snapshot.Table;
import dev.careen.util.DeduplicatingLogger;
import dev.careen.util.Json;
import dev.careen.util.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Follows one kind: a paged list, then a watch from its version, again and again, with backoff. */
final class Reflector<T extends KubeObject> {
    /** A watch from an expired version is accepted and then fails, so a new one proves nothing at first. */
    private static final long PROVEN_AFTER = Duration.ofMillis(300).toNanos();

    /** A restarting API server refuses everyone until it has read its RBAC rules. */
    private static final Duration REFUSAL_GRACE = Duration.ofSeconds(10);

    private static final long FIRST_BACKOFF_MILLIS = 100;
    private static final long LONGEST_BACKOFF_MILLIS = 3000;
    /** A right that was withheld on purpose is not asked for every few seconds. */
    private static final long FORBIDDEN_BACKOFF_MILLIS = 30_000;

    private final Kind<T> kind;
    private final KubeApi api;
    private final Store<T> store;
    private final Runnable refilled;
    private final DeduplicatingLogger problems;
    private final @Nullable Duration forgetAfter;
    private final Thread thread;
    private final CompletableFuture<Void> started = new CompletableFuture<>();

    private volatile boolean settled;
    private volatile boolean refused;
    private volatile boolean watching;
    private volatile long watchingSince;
    private volatile long lastCurrent = System.nanoTime();
    private volatile Runnable cancel = () -> {};
    private volatile boolean stopped;
    private boolean mustList = true;

    /** With {@code forgetAfter}, a kind that cannot be followed for that long becomes unknown rather than stale. */
    Reflector(Kind<T> kind, KubeApi api, Store<T> store, Runnable refilled, @Nullable Duration forgetAfter) {
        this.kind = kind;
        this.api = api;
        this.store = store;
        this.refilled = refilled;
        this.forgetAfter = forgetAfter;
        this.problems = new DeduplicatingLogger(Reflector.class, "Watching " + kind);
        this.thread = Threads.named("view-" + kind).newThread(this::run);
    }

    Store<T> store() {
        return store;
    }

    /** Begins the first list. Nothing of it is published before {@link #start}, since listeners may still be added. */
    void readAhead() {
        if (thread.getState() == Thread.State.NEW) {
            thread.start();
        }
    }

    void start() {
        started.complete(null);
        readAhead();
    }

    void stop() {
        stopped = true;
        started.cancel(false);
        thread.interrupt();
        cancel.run();
    }

    boolean isOptional() {
        return forgetAfter != null;
    }

    /** Whether the kind has been listed once, or found to be hidden. */
    boolean isSettled() {
        return settled;
    }

    /** How long the table may have been missing changes. A quiet watch misses none, and an unknown table claims none. */
    Duration lag() {
        long now = System.nanoTime();
        return refused || (watching && now - watchingSince > PROVEN_AFTER)
                ? Duration.ZERO
                : Duration.ofNanos(now - lastCurrent);
    }

    private void run() {
        long backoff = FIRST_BACKOFF_MILLIS;
        while (!stopped) {
            long began = System.nanoTime();
            long asked = 0;
            boolean forbidden = false;
            try {
                if (mustList) {
                    list();
                }
                watch();
            } catch (RuntimeException failure) {
                asked = failure instanceof ApiFailure refusal
                        ? refusal.retryAfter().toMillis()
                        : 0;
                failed(failure);
                forbidden = refused && failure instanceof ApiFailure refusal && refusal.isForbidden();
            }
            boolean lasted = lastCurrent - began > Duration.ofSeconds(1).toNanos();
            backoff = lasted
                    ? FIRST_BACKOFF_MILLIS
                    : Math.min(backoff * 2, forbidden ? FORBIDDEN_BACKOFF_MILLIS : LONGEST_BACKOFF_MILLIS);
            Threads.pause(Duration.ofMillis(
                    Math.max(asked, ThreadLocalRandom.current().nextLong(backoff / 2, backoff))));
        }
    }

    private void list() {
        Table<T> old = store.table();
        List<T> listed = new ArrayList<>();
        // Keeping the old record of an unchanged object stops a relist from doubling the heap.
        Consumer<T> each = object -> listed.add(old.find(object.meta().key())
                .filter(same -> same.meta().version() == object.meta().version())
                .orElse(object));
        boolean ahead = !started.isDone();
        String version = ahead ? api.listCached(kind, each) : api.list(kind, each);
        Table<T> table = Table.of(kind, listed);
        lastCurrent = System.nanoTime();
        started.join();
        store.refill(table, ObjectMeta.version(version));
        mustList = false;
        refused = false;
        // A list that was read ahead is some seconds old until the watch has opened.
        settled |= !ahead;
        refilled.run();
    }

    private void watch() {
        try {
            Address from = kind.address().with("resourceVersion", Long.toString(store.cursor()));
            api.watch(from, kind.metadataOnly(), this::opened, this::received);
        } finally {
            if (watching && lag().isZero()) {
                lastCurrent = System.nanoTime();
            }
            watching = false;
        }
    }

    private void opened(Runnable canceller) {
        cancel = canceller;
        watchingSince = System.nanoTime();
        watching = true;
        settled = true;
        problems.clear();
        if (stopped) {
            canceller.run();
        }
    }

    private void received(JsonNode event) {
        JsonNode object = event.path("object");
        switch (Json.text(event, "type")) {
            case "ADDED", "MODIFIED" -> store.apply(kind.decode(object), false);
            case "DELETED" -> store.apply(kind.decode(object), true);
            case "BOOKMARK" -> store.advance(ObjectMeta.version(Json.text(object.path("metadata"), "resourceVersion")));
            default -> {
                mustList = true;
                throw new ApiFailure("watch " + kind, Json.integer(object, "code", 500), object, Duration.ZERO);
            }
        }
    }

    private void failed(RuntimeException failure) {
        if (stopped || !started.isDone()) {
            return;
        }
        int status = failure instanceof ApiFailure refusal ? refusal.status() : -1;
        boolean hidden = status == 403 || status == 404 || status == 405;
        mustList |= status == 410 || status == 504 || status < 0;
        // Every kind fails at once in an outage, which the poller reports.
        if (hidden || status < 0) {
            problems.raise(failure);
        }
        boolean giveUp = hidden
                ? !settled || lag().compareTo(REFUSAL_GRACE) > 0
                : forgetAfter != null && (!settled || lag().compareTo(forgetAfter) > 0);
        if (giveUp) {
            store.lose(String.valueOf(failure.getMessage()));
            mustList = true;
            refused = true;
            settled = true;
            refilled.run();
        }
    }
}
