package dev.careen.quota.usage;

import static java.util.stream.Collectors.toSet;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.cache.ClusterView.Subscription;
import dev.careen.kube.cache.Listener;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.Discovery;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.Resource;
import dev.careen.quota.model.DeviceClaim;
import dev.careen.quota.model.ObjectCharges;
import dev.careen.quota.model.ResourceQuota;
import dev.careen.reconcile.Leadership;
import dev.careen.reconcile.Loop;
import dev.careen.reconcile.Loops;
import dev.careen.reconcile.Reconciler;
import dev.careen.util.DeduplicatingLogger;
import dev.careen.util.Threads;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/** Keeps each kind in the view for as long as some quota counts it, and takes a {@link UsageCount} of them. */
@Component
public final class UsageTracker implements Reconciler {
    private static final String KEY = "kinds";
    private static final Duration FIRST_LIST = Duration.ofSeconds(10);

    private final ClusterView view;
    private final KubeApi api;
    private final Clock clock;
    private final Loop loop;
    private final DeduplicatingLogger problems =
            new DeduplicatingLogger(UsageTracker.class, "Discovering the kinds that quotas count");
    private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();
    private final Map<CountedKind<?>, Subscription> watched = new HashMap<>();
    private volatile CountedKinds sources = CountedKinds.BUILT_IN;

    UsageTracker(ClusterView view, KubeApi api, Loops loops, Clock clock) {
        this.view = view;
        this.api = api;
        this.clock = clock;
        this.loop = loops.add("quota", Leadership.ALWAYS, this);
        sources.all().forEach(this::relay);
        view.onChange(ResourceQuota.KIND, (before, after) -> {
            if (before == null || after == null || !before.hard().equals(after.hard())) {
                loop.wake(KEY);
            }
        });
    }

    /** The listener gets the namespace of each change that can alter what is used. */
    public void onChange(Consumer<String> listener) {
        listeners.add(listener);
    }

    /** A count of what is in the view now. */
    public UsageCount count() {
        return new UsageCount(view.current(), sources, clock.instant());
    }

    /** A count that has waited for the kinds that these quotas count, even if the view does not hold them yet. */
    public UsageCount countFor(Collection<ResourceQuota> quotas) {
        Set<String> keys = keysOf(quotas);
        if (discover(keys)) {
            loop.wake(KEY);
        }
        List<Kind<?>> kinds =
                sources.ofAll(keys).stream().<Kind<?>>map(CountedKind::kind).toList();
        List<Subscription> held = kinds.stream().map(view::subscribe).toList();
        try {
            long deadline = System.nanoTime() + FIRST_LIST.toNanos();
            boolean waiting = true;
            while (waiting && !kinds.stream().allMatch(view::isSettled)) {
                waiting = deadline - System.nanoTime() > 0 && Threads.pause(Duration.ofMillis(10));
            }
            return count();
        } finally {
            held.forEach(Subscription::close);
        }
    }

    @Override
    public Optional<Duration> reconcile(String key) {
        Set<String> keys = keysOf(view.snapshot().of(ResourceQuota.KIND).all());
        watch(sources.ofAll(keys));
        if (discover(keys)) {
            watch(sources.ofAll(keys));
        }
        return Optional.empty();
    }

    @Override
    public Collection<String> keys() {
        return List.of(KEY);
    }

    /** A kind that is installed after its quota is found this soon. */
    @Override
    public Duration resync() {
        return Duration.ofSeconds(30);
    }

    private void watch(List<CountedKind<?>> wanted) {
        wanted.forEach(source -> watched.computeIfAbsent(source, any -> view.subscribe(source.kind())));
        for (CountedKind<?> source : List.copyOf(watched.keySet())) {
            if (!wanted.contains(source)) {
                Optional.ofNullable(watched.remove(source)).ifPresent(Subscription::close);
            }
        }
    }

    /** Looks up the device classes and {@code count/} keys that have no working source, and tells whether any gained one. */
    private boolean discover(Set<String> keys) {
        Set<String> open = keys.stream()
                .map(key -> DeviceClaim.isKey(key) ? ObjectCharges.COUNT + DeviceClaim.RESOURCE : key)
                .filter(key -> key.startsWith(ObjectCharges.COUNT)
                        && CountedKinds.BUILT_IN.of(key).isEmpty())
                .filter(key -> sources.of(key).map(this::isLost).orElse(true))
                .collect(toSet());
        CountedKinds before = sources;
        try {
            if (!open.isEmpty()) {
                Discovery.read(api).namespaced("list", "watch").stream()
                        .filter(resource -> open.contains(ObjectCharges.COUNT + resource))
                        .forEach(this::register);
                problems.clear();
            }
        } catch (ApiFailure failure) {
            problems.raise(failure);
        }
        return !sources.equals(before);
    }

    private boolean isLost(CountedKind<?> source) {
        return view.isSettled(source.kind())
                && !view.snapshot().of(source.kind()).isKnown();
    }

    private synchronized void register(Resource resource) {
        if (sources.all().stream().noneMatch(known -> known.kind().resource().equals(resource))) {
            CountedKind<?> source = CountedKind.served(resource);
            relay(source);
            sources = sources.with(source);
        }
    }

    private <T extends KubeObject> void relay(CountedKind<T> source) {
        Listener<T> tell = Listener.ofEither(object -> listeners.forEach(each -> each.accept(object.namespace())));
        view.onChange(source.kind(), (before, after) -> {
            if (!listeners.isEmpty() && source.matters(before, after)) {
                tell.changed(before, after);
            }
        });
    }

    private static Set<String> keysOf(Collection<ResourceQuota> quotas) {
        return quotas.stream()
                .flatMap(quota -> quota.hard().byName().keySet().stream())
                .collect(toSet());
    }
}
