package dev.careen.kube.client;

import dev.careen.util.Threads;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Runs a batch of calls side by side, at most {@code careen.concurrency} at once. */
@Component
public final class ParallelCalls {
    /** Shared by every batch. Its threads are made on demand, and end when idle. */
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(Threads.named("calls"));

    private final int concurrency;

    public ParallelCalls(ClusterSettings settings) {
        this.concurrency = settings.concurrency();
    }

    /** The results in the items' order. Every call is made, and only then is the first failure thrown. */
    public <T, R> List<R> map(Collection<T> items, Function<T, R> call) {
        if (items.size() <= 1) {
            return items.stream().map(call).toList();
        }
        Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
        List<CompletableFuture<R>> calls = items.stream()
                .map(item -> CompletableFuture.supplyAsync(() -> call.apply(item), waiting::add))
                .toList();
        for (int i = 0; i < Math.min(concurrency, items.size()); i++) {
            THREADS.execute(() ->
                    Stream.generate(waiting::poll).takeWhile(Objects::nonNull).forEach(Runnable::run));
        }
        try {
            CompletableFuture.allOf(calls.toArray(CompletableFuture[]::new)).join();
            return calls.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    public <T> void forEach(Collection<T> items, Consumer<T> call) {
        var unused = map(items, item -> {
            call.accept(item);
            return item;
        });
    }
}
