package dev.careen.reconcile;

import dev.careen.kube.cache.ClusterView;
import dev.careen.util.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Starts and stops every {@link Loop}. They stop before the Leases are handed over. */
@Component
public final class Loops implements SmartLifecycle {
    private static final Duration TICK = Duration.ofMillis(100);

    private final ClusterView view;
    private final List<Loop> loops = new CopyOnWriteArrayList<>();
    private volatile boolean running;

    Loops(ClusterView view) {
        this.view = view;
    }

    /** A loop that runs while this replica leads, once the view is filled. To be called while the application is put together. */
    public Loop add(String name, Leadership leadership, Reconciler reconciler) {
        var loop = new Loop(name, reconciler, () -> running && leadership.holds() && view.wasFilled());
        loops.add(loop);
        return loop;
    }

    @Override
    public void start() {
        running = true;
        loops.forEach(Loop::start);
        Threads.start("loops", () -> {
            while (running && Threads.pause(TICK)) {
                loops.forEach(Loop::tick);
            }
        });
    }

    @Override
    public void stop() {
        running = false;
        loops.forEach(Loop::stop);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return Leases.PHASE + 100;
    }
}
