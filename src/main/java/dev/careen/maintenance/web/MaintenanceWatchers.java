package dev.careen.maintenance.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.cache.Listener;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.util.Json;
import dev.careen.util.Threads;
import jakarta.annotation.PostConstruct;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.node.ObjectNode;

/** Tells open calls when their maintenance changes, on a thread of its own. A follower must not block. */
@Component
final class MaintenanceWatchers implements AutoCloseable {
    /** One state of a maintenance, described at most once however many follow it. Empty once it is gone. */
    record Frame(Optional<Maintenance> maintenance, Supplier<MaintenanceInfo> info, Supplier<byte[]> event) {}

    interface Follower {
        void see(Frame frame);

        /** Called every few seconds. */
        default void beat() {}
    }

    private final ClusterView view;
    private final Map<Follower, String> followers = new ConcurrentHashMap<>();
    private final Set<String> changed = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Threads.named("followers"));

    MaintenanceWatchers(ClusterView view) {
        this.view = view;
        view.onChange(Maintenance.KIND, Listener.ofEither(maintenance -> tellSoon(maintenance.name())));
    }

    @PostConstruct
    void startHeartbeat() {
        var unused = thread.scheduleWithFixedDelay(
                () -> followers.keySet().forEach(Follower::beat), 10, 10, TimeUnit.SECONDS);
    }

    /** The follower sees the present state first. */
    void add(String name, Follower follower) {
        followers.put(follower, name);
        tellSoon(name);
    }

    void remove(Follower follower) {
        followers.remove(follower);
    }

    /** Gives the reconciler a moment to act on a change, so that most callers see it done. Returns the latest state. */
    Maintenance briefly(Maintenance changedOne, Predicate<Maintenance> pending) {
        var latest = new AtomicReference<>(changedOne);
        var done = new CompletableFuture<Boolean>();
        Follower follower = frame -> {
            frame.maintenance().ifPresent(latest::set);
            if (frame.maintenance().filter(pending).isEmpty()) {
                done.complete(true);
            }
        };
        add(changedOne.name(), follower);
        done.completeOnTimeout(false, 3, TimeUnit.SECONDS).join();
        remove(follower);
        return requireNonNull(latest.get());
    }

    private void tellSoon(String name) {
        if (!thread.isShutdown() && followers.containsValue(name) && changed.add(name)) {
            thread.execute(() -> tell(name));
        }
    }

    private void tell(String name) {
        changed.remove(name);
        // Those who join from here on are told again, and must not be shown a state from before they joined.
        List<Follower> audience = followers.entrySet().stream()
                .filter(each -> each.getValue().equals(name))
                .map(Map.Entry::getKey)
                .toList();
        Snapshot cluster = view.snapshot();
        Optional<Maintenance> maintenance = cluster.of(Maintenance.KIND).find(name);
        Supplier<MaintenanceInfo> info =
                SingletonSupplier.of(() -> MaintenanceInfo.of(maintenance.orElseThrow(), cluster))::obtain;
        Supplier<byte[]> event = SingletonSupplier.of(() -> ("event: progress\ndata: "
                        + ((ObjectNode) Json.tree(info.get())).put("time", ProgressLines.timeOf(Instant.now()))
                        + "\n\n")
                .getBytes(UTF_8))::obtain;
        var frame = new Frame(maintenance, info, event);
        audience.forEach(follower -> follower.see(frame));
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
