package dev.careen.plan.service;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.webhook.Webhooks;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.ViewUnavailable;
import dev.careen.plan.simulation.Planner;
import dev.careen.reconcile.Poller;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** Makes planners for the cluster as it is now, and refuses while that cannot be known. */
@Component
public final class Planners {
    private final ClusterView view;
    private final Poller<Webhooks> webhooks;
    private final Selector autoscaled;
    private final Clock clock;

    Planners(ClusterView view, Poller<Webhooks> webhooks, PlanSettings settings, Clock clock) {
        this.view = view;
        this.webhooks = webhooks;
        this.autoscaled = settings.autoscaled();
        this.clock = clock;
        Planner.KINDS.forEach(view::require);
    }

    /** For a request, which may wait for a poller that is only just starting. */
    public Planner current() {
        Webhooks configuration = webhooks.read();
        return new Planner(view.current(), configuration, autoscaled, clock.instant());
    }

    /** For a reconciler, which never waits. Throws {@link ViewUnavailable} with the reason. */
    public Planner currentNow() {
        Webhooks configuration = webhooks.peek().orElseThrow(() -> new ViewUnavailable(webhooks.whyNotReady()));
        Snapshot cluster = view.current();
        cluster.known(Node.KIND);
        cluster.known(Pod.KIND);
        return new Planner(cluster, configuration, autoscaled, clock.instant());
    }
}
