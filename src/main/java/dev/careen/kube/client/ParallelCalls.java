package dev.careen.kube.client;

import dev.careen.util.Threads;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Runs a batch of calls side by side, at most {@code careen.concurrency} at once. */
@Component
public final class ParallelCalls {
    private final int concurrency;

    public ParallelCalls(ClusterSettings settings) {
        this.concurrency = settings.concurrency();
    }

    /** The results in the items' order. Every call is made, and only then is the first failure thrown. */
    public <T, R> List<R> map(Collection<T> items, Function<T, R> call) {
        if (items.size() <= 1) {
            return items.stream().map(call).toList();
        }
        ExecutorService pool = Threads.pool("batch", Math.min(concurrency, items.size()));
        try {
            List<CompletableFuture<R>> calls = items.stream()
                    .map(item -> CompletableFuture.supplyAsync(() -> call.apply(item), pool))
                    .toList();
            CompletableFuture.allOf(calls.toArray(CompletableFuture[]::new)).join();
            return calls.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        } finally {
            pool.shutdown();
        }
    }

    public <T> void forEach(Collection<T> items, Consumer<T> call) {
        var unused = map(items, item -> {
            call.accept(item);
            return item;
        });
    }
}
