package dev.careen.reconcile;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.snapshot.ViewUnavailable;
import dev.careen.util.DeduplicatingLogger;
import dev.careen.util.Durations;
import dev.careen.util.Threads;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/**
 * Fetches a value again and again, and serves the latest while it can be trusted. Failures below the threshold keep
 * the old value; at the threshold it is withheld. Reads never fetch.
 */
public final class Poller<T> implements SmartLifecycle {
    private static final Duration HEARTBEAT_SLACK = Duration.ofSeconds(30);

    private final String name;
    private final Supplier<T> source;
    private final PollerSettings settings;
    private final Timing timing;
    private final DeduplicatingLogger problems;
    private final ExecutorService threads;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    private @Nullable T value;
    private int failures;
    private @Nullable String lastError;
    private @Nullable Instant lastSuccess;
    private @Nullable Instant firstRead;
    private volatile Instant heartbeat;
    private volatile boolean running;

    public Poller(String name, Supplier<T> source, PollerSettings settings, Timing timing, MeterRegistry meters) {
        this.name = name;
        this.source = source;
        this.settings = settings;
        this.timing = timing;
        this.heartbeat = timing.now();
        this.problems = new DeduplicatingLogger(Poller.class, "Polling the " + name);
        this.threads = Executors.newCachedThreadPool(Threads.named("poller-" + name));
        Gauge.builder("careen.poller.ready", () -> status().ready() ? 1 : 0)
                .tag("poller", name)
                .register(meters);
        Gauge.builder("careen.poller.consecutive.failures", () -> status().consecutiveFailures())
                .tag("poller", name)
                .register(meters);
    }

    /** The value. Until the poller is bootstrapped this waits for it, a few intervals at most. */
    public T read() {
        for (int tries = beginRead(); ; tries--) {
            Optional<T> ready = peek();
            if (ready.isPresent()) {
                return ready.get();
            }
            if (tries == 1 || !timing.pause(settings.interval())) {
                throw new ViewUnavailable(whyNotReady());
            }
        }
    }

    /** The value if the poller is ready, for those who must not wait. */
    public synchronized Optional<T> peek() {
        return Optional.ofNullable(value);
    }

    public synchronized String whyNotReady() {
        return "The " + name + " poller is not ready" + (lastError == null ? "" : ": " + lastError);
    }

    public synchronized PollerStatus status() {
        boolean graceOver =
                firstRead != null && !timing.now().isBefore(firstRead.plus(settings.bootstrapGracePeriod()));
        return new PollerStatus(value != null, lastSuccess != null || graceOver, failures, lastError, lastSuccess);
    }

    /** Whether the loop still runs, however its fetches end. */
    public boolean isAlive() {
        return timing.now()
                .isBefore(heartbeat
                        .plus(settings.interval())
                        .plus(settings.timeout())
                        .plus(HEARTBEAT_SLACK));
    }

    /** The listener is called when the value changes, appears or is withheld. */
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    private synchronized int beginRead() {
        int tries = status().bootstrapped() ? 1 : settings.bootstrapRetries();
        if (firstRead == null) {
            firstRead = timing.now();
        }
        return tries;
    }

    void loop() {
        do {
            poll();
        } while (timing.pause(settings.interval()));
    }

    void poll() {
        Optional<T> before = peek();
        Future<T> fetch = threads.submit(source::get);
        try {
            succeeded(fetch.get(settings.timeout().toMillis(), TimeUnit.MILLISECONDS));
        } catch (ExecutionException failure) {
            failed(failure.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failure));
        } catch (TimeoutException hung) {
            failed(ApiFailure.noAnswer("fetch the " + name, "waited " + Durations.format(settings.timeout())));
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        } finally {
            fetch.cancel(true);
            heartbeat = timing.now();
        }
        if (!before.equals(peek())) {
            listeners.forEach(Runnable::run);
        }
    }

    private synchronized void succeeded(T fetched) {
        value = fetched;
        failures = 0;
        lastError = null;
        lastSuccess = timing.now();
        problems.clear();
    }

    private synchronized void failed(RuntimeException failure) {
        lastError = requireNonNullElse(failure.getMessage(), failure.toString());
        if (++failures >= settings.failureThreshold()) {
            value = null;
            problems.raise(failure);
        }
    }

    @Override
    public void start() {
        running = true;
        threads.execute(this::loop);
    }

    @Override
    public void stop() {
        running = false;
        threads.shutdownNow();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return 0;
    }
}
