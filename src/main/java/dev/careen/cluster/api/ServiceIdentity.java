package dev.careen.cluster.api;

import dev.careen.cluster.Complaint;
import dev.careen.cluster.Durations;
import dev.careen.cluster.StartupFailure;
import dev.careen.cluster.Threads;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The service's own credentials, read again when the server rejects them, so that rotation needs no restart. */
final class ServiceIdentity implements Identity {
    private static final Duration LEAST_INTERVAL = Duration.ofSeconds(1);

    private final Supplier<Link> source;
    private final Duration deadline;
    private final Complaint complaint = new Complaint(ServiceIdentity.class, "Renewing the service's credentials");
    private volatile Link link;
    private long renewedAt = System.nanoTime() - LEAST_INTERVAL.toNanos();

    ServiceIdentity(Supplier<Link> source, Duration deadline) {
        this.source = source;
        this.deadline = deadline;
        this.link = read();
    }

    @Override
    public Link link() {
        return link;
    }

    @Override
    public synchronized Optional<Link> renew(Link rejected) {
        if (link.equals(rejected) && System.nanoTime() - renewedAt >= LEAST_INTERVAL.toNanos()) {
            try {
                link = read();
                complaint.clear();
            } catch (StartupFailure failure) {
                complaint.raise(String.valueOf(failure.getMessage()));
            }
            renewedAt = System.nanoTime();
        }
        return link.equals(rejected) ? Optional.empty() : Optional.of(link);
    }

    /** On a thread of its own, because the client waits for an exec plugin without limit. */
    private Link read() {
        try {
            return CompletableFuture.supplyAsync(source, work -> Threads.start("credentials", work))
                    .orTimeout(deadline.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof StartupFailure known
                    ? known
                    : new StartupFailure("the kubeconfig gave no credentials within " + Durations.format(deadline));
        }
    }
}
