package dev.careen.reconcile;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.snapshot.ViewUnavailable;
import dev.careen.util.DeduplicatingLogger;
import dev.careen.util.Threads;
import io.kubernetes.client.extended.workqueue.DefaultDelayingQueue;
import io.kubernetes.client.extended.workqueue.DelayingQueue;
import io.kubernetes.client.extended.workqueue.ratelimiter.ItemExponentialFailureRateLimiter;
import io.kubernetes.client.extended.workqueue.ratelimiter.RateLimiter;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a reconciler on a work queue: one pass at a time for each key, and wakes coalesced. */
public final class Loop {
    private final String name;
    private final Reconciler reconciler;
    private final BooleanSupplier active;
    private final ExecutorService threads;
    /** Made at the start, because the library's queue runs a thread from its constructor on. */
    private volatile @Nullable DelayingQueue<String> started;

    private final RateLimiter<String> backoff =
            new ItemExponentialFailureRateLimiter<>(Duration.ofMillis(20), Duration.ofSeconds(10));
    /** Keys whose last pass failed, with when the next may begin. Events do not cut a backoff short. */
    private final Map<String, Long> notBefore = new ConcurrentHashMap<>();

    private final Map<String, DeduplicatingLogger> loggers = new ConcurrentHashMap<>();
    private volatile boolean resyncDue = true;
    private long resyncedAt;

    Loop(String name, Reconciler reconciler, BooleanSupplier active) {
        this.name = name;
        this.reconciler = reconciler;
        this.active = active;
        this.threads = Executors.newCachedThreadPool(Threads.named(name));
    }

    /** Asks for a pass soon. It never blocks, and any replica may call it. The first resync covers calls before the start. */
    public void wake(String key) {
        wake(key, Duration.ZERO);
    }

    /** Asks for a pass a little later, so that a burst of events costs one. */
    public void wake(String key, Duration delay) {
        DelayingQueue<String> queue = started;
        if (queue != null) {
            queue.addAfter(key, delay);
        }
    }

    public void wakeAll() {
        resyncDue = true;
    }

    void start() {
        var queue = new DefaultDelayingQueue<String>(threads);
        started = queue;
        for (int i = 0; i < reconciler.workers(); i++) {
            threads.execute(() -> work(queue));
        }
    }

    void stop() {
        Optional.ofNullable(started).ifPresent(DelayingQueue::shutDown);
        Threads.stop(threads, Duration.ofSeconds(2));
    }

    void tick() {
        if (!active.getAsBoolean()) {
            resyncDue = true;
        } else if (resyncDue
                || System.nanoTime() - resyncedAt > reconciler.resync().toNanos()) {
            resyncDue = false;
            resyncedAt = System.nanoTime();
            try {
                reconciler.keys().forEach(this::wake);
            } catch (RuntimeException failure) {
                resyncDue = true;
                loggerFor("").raise(failure);
            }
        }
    }

    private void work(DelayingQueue<String> queue) {
        try {
            for (String key = queue.get(); key != null && !queue.isShuttingDown(); key = queue.get()) {
                try {
                    consider(key);
                } finally {
                    queue.done(key);
                }
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private void consider(String key) {
        long early = notBefore.getOrDefault(key, System.nanoTime()) - System.nanoTime();
        if (!active.getAsBoolean()) {
            resyncDue = true;
        } else if (early > 0) {
            wake(key, Duration.ofNanos(early).plusMillis(1));
        } else {
            pass(key);
        }
    }

    private void pass(String key) {
        try {
            reconciler.reconcile(key).ifPresent(delay -> wake(key, delay));
            backoff.forget(key);
            notBefore.remove(key);
            Optional.ofNullable(loggers.remove(key)).ifPresent(DeduplicatingLogger::clear);
        } catch (RuntimeException failure) {
            Duration delay = backoff.when(key);
            if (failure instanceof ApiFailure refusal && refusal.retryAfter().compareTo(delay) > 0) {
                delay = refusal.retryAfter();
            }
            notBefore.put(key, System.nanoTime() + delay.toNanos());
            wake(key, delay);
            boolean routine = failure instanceof ViewUnavailable
                    || (failure instanceof ApiFailure refusal && refusal.isConflict());
            if (!routine && !threads.isShutdown()) {
                loggerFor(key).raise(failure);
            }
        }
    }

    private DeduplicatingLogger loggerFor(String key) {
        return loggers.computeIfAbsent(
                key, any -> new DeduplicatingLogger(Loop.class, ("Reconciling " + name + " " + key).strip()));
    }
}
