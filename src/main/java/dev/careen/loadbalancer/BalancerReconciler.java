package dev.careen.loadbalancer;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.reconcile.Events;
import dev.careen.reconcile.Leadership;
import dev.careen.reconcile.Leases;
import dev.careen.reconcile.Loop;
import dev.careen.reconcile.Loops;
import dev.careen.reconcile.Reconciler;
import dev.careen.util.DeduplicatingLogger;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Serves the Services of Careen's load balancer class. They share one configuration, and so one key. */
@Component
final class BalancerReconciler implements Reconciler {
    private static final String KEY = "all";
    private static final Duration WHILE_DRAINING = Duration.ofMillis(500);
    private static final Duration AFTER_FAILED_WRITE = Duration.ofSeconds(5);

    private final Pool pool;
    private final ClusterView view;
    private final Supplier<BalancerSync> passes;
    private final Leadership leadership;
    private final DeduplicatingLogger problems =
            new DeduplicatingLogger(BalancerReconciler.class, "Recording load balancers");
    private volatile List<Assignment> served = List.of();
    private volatile @Nullable String error;

    BalancerReconciler(
            BalancerSettings settings,
            ClusterView view,
            Leases leases,
            Loops loops,
            Balancer balancer,
            BalancerCalls calls,
            ParallelCalls parallel,
            Events events) {
        this.pool = Pool.of(settings.pool());
        this.view = view;
        this.passes = () -> new BalancerSync(balancer, calls, parallel, events);
        this.leadership = settings.enabled() ? leases.electFor("careen-load-balancer") : () -> false;
        if (settings.enabled()) {
            Loop loop = loops.add("load-balancer", leadership, this);
            view.require(Node.KIND, BalancedService.KIND);
            view.onChange(BalancedService.KIND, (before, after) -> {
                if (matters(before) || matters(after)) {
                    loop.wake(KEY);
                }
            });
            view.onChange(Node.KIND, (before, after) -> {
                if (before == null || after == null || !standing(before).equals(standing(after))) {
                    loop.wake(KEY);
                }
            });
        }
    }

    private static boolean matters(@Nullable BalancedService service) {
        return service != null && (service.concernsUs() || !service.addresses().isEmpty());
    }

    private static List<?> standing(Node node) {
        return List.of(Backends.isExcluded(node), Backends.markOf(node), node.internalAddresses());
    }

    boolean isLeading() {
        return leadership.holds();
    }

    /** As of the last pass that the balancer took. */
    List<Assignment> served() {
        return served;
    }

    @Nullable
    String error() {
        return error;
    }

    @Override
    public Collection<String> keys() {
        return List.of(KEY);
    }

    /** Nothing in the cluster tells of a port that has become free, or of an HAProxy that lost its file. */
    @Override
    public Duration resync() {
        return Duration.ofSeconds(10);
    }

    @Override
    public Optional<Duration> reconcile(String key) {
        try {
            return run(passes.get());
        } catch (RuntimeException failure) {
            error = failure.getMessage();
            throw failure;
        }
    }

    private Optional<Duration> run(BalancerSync pass) {
        pass.guard(view.current().known(BalancedService.KIND).all());
        Snapshot cluster = view.current();
        Collection<BalancedService> services =
                cluster.known(BalancedService.KIND).all();
        Collection<Node> nodes = cluster.known(Node.KIND).all();
        List<Assignment> wanted = Assignments.of(pool, services, nodes).stream()
                .filter(each -> each.service().hasFinalizer()
                        || !each.service().addresses().isEmpty())
                .toList();
        served = pass.serve(wanted, nodes);
        if (!leadership.holds()) {
            return Optional.empty();
        }
        pass.publish(served);
        pass.release(services);
        boolean draining = pass.acknowledge(wanted, nodes);
        // Throwing would start a backoff, which no event cuts short: one Service that refuses writes would delay every
        // drain.
        Optional<RuntimeException> failure = pass.failure();
        failure.ifPresentOrElse(problems::raise, problems::clear);
        error = failure.map(RuntimeException::getMessage).orElse(null);
        return draining ? Optional.of(WHILE_DRAINING) : failure.map(any -> AFTER_FAILED_WRITE);
    }
}
