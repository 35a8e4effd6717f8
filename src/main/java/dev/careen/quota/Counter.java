package dev.careen.quota;

import static java.util.stream.Collectors.toSet;

import dev.careen.cluster.Complaint;
import dev.careen.cluster.Threads;
import dev.careen.cluster.api.ApiFailure;
import dev.careen.cluster.api.Discovery;
import dev.careen.cluster.api.KubeApi;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.model.Stored;
import dev.careen.cluster.view.ClusterView;
import dev.careen.cluster.view.ClusterView.Subscription;
import dev.careen.cluster.view.Kind;
import dev.careen.cluster.view.Listener;
import dev.careen.reconcile.Leadership;
import dev.careen.reconcile.Loop;
import dev.careen.reconcile.Loops;
import dev.careen.reconcile.Reconciler;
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

/** Keeps each kind in the view for as long as some quota counts it, and takes a {@link Census} of them. */
@Component
final class Counter implements Reconciler {
    private static final String KEY = "kinds";
    private static final Duration FIRST_LIST = Duration.ofSeconds(10);

    private final ClusterView view;
    private final KubeApi api;
    private final Clock clock;
    private final Loop loop;
    private final Complaint complaint = new Complaint(Counter.class, "Discovering the kinds that quotas count");
    private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();
    private final Map<Source<?>, Subscription> watched = new HashMap<>();
    private volatile Sources sources = Sources.BUILT_IN;

    Counter(ClusterView view, KubeApi api, Loops loops, Clock clock) {
        this.view = view;
        this.api = api;
        this.clock = clock;
        this.loop = loops.add("quota", Leadership.ALWAYS, this);
        sources.all().forEach(this::relay);
        view.onChange(Quota.KIND, (before, after) -> {
            if (before == null || after == null || !before.hard().equals(after.hard())) {
                loop.wake(KEY);
            }
        });
    }

    /** Hears the namespace of each change that can alter what is used. */
    void onChange(Consumer<String> listener) {
        listeners.add(listener);
    }

    /** A census of what is in the view now. */
    Census census() {
        return new Census(view.current(), sources, clock.instant());
    }

    /** A census that has waited for the kinds that these quotas count, even if the view has yet to hear of them. */
    Census censusFor(Collection<Quota> quotas) {
        Set<String> keys = keysOf(quotas);
        if (discover(keys)) {
            loop.wake(KEY);
        }
        List<Kind<?>> kinds =
                sources.ofAll(keys).stream().<Kind<?>>map(Source::kind).toList();
        List<Subscription> held = kinds.stream().map(view::subscribe).toList();
        try {
            long deadline = System.nanoTime() + FIRST_LIST.toNanos();
            boolean waiting = true;
            while (waiting && !kinds.stream().allMatch(view::isSettled)) {
                waiting = deadline - System.nanoTime() > 0 && Threads.pause(Duration.ofMillis(10));
            }
            return census();
        } finally {
            held.forEach(Subscription::close);
        }
    }

    @Override
    public Optional<Duration> reconcile(String key) {
        Set<String> keys = keysOf(view.snapshot().of(Quota.KIND).all());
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

    private void watch(List<Source<?>> wanted) {
        wanted.forEach(source -> watched.computeIfAbsent(source, any -> view.subscribe(source.kind())));
        for (Source<?> source : List.copyOf(watched.keySet())) {
            if (!wanted.contains(source)) {
                Optional.ofNullable(watched.remove(source)).ifPresent(Subscription::close);
            }
        }
    }

    /** Looks up the {@code count/} keys that have no working source, and tells whether any gained one. */
    private boolean discover(Set<String> keys) {
        Set<String> open = keys.stream()
                .filter(key -> key.startsWith(ObjectCharges.COUNT)
                        && Sources.BUILT_IN.of(key).isEmpty())
                .filter(key -> sources.of(key).map(this::isLost).orElse(true))
                .collect(toSet());
        Sources before = sources;
        try {
            if (!open.isEmpty()) {
                Discovery.read(api).namespaced("list", "watch").stream()
                        .filter(resource -> open.contains(ObjectCharges.COUNT + resource))
                        .forEach(this::register);
                complaint.clear();
            }
        } catch (ApiFailure failure) {
            complaint.raise(failure);
        }
        return !sources.equals(before);
    }

    private boolean isLost(Source<?> source) {
        return view.isSettled(source.kind())
                && !view.snapshot().of(source.kind()).isKnown();
    }

    private synchronized void register(Resource resource) {
        if (sources.all().stream().noneMatch(known -> known.kind().resource().equals(resource))) {
            Source<?> source = Source.counting(Kind.metadataOf(resource));
            relay(source);
            sources = sources.with(source);
        }
    }

    private <T extends Stored> void relay(Source<T> source) {
        Listener<T> tell = Listener.ofEither(object -> listeners.forEach(each -> each.accept(object.namespace())));
        view.onChange(source.kind(), (before, after) -> {
            if (!listeners.isEmpty() && source.matters(before, after)) {
                tell.changed(before, after);
            }
        });
    }

    private static Set<String> keysOf(Collection<Quota> quotas) {
        return quotas.stream()
                .flatMap(quota -> quota.hard().byName().keySet().stream())
                .collect(toSet());
    }
}
