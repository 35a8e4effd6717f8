package dev.careen.plan;

import dev.careen.admission.Webhooks;
import dev.careen.cluster.model.Budget;
import dev.careen.cluster.model.Claim;
import dev.careen.cluster.model.CsiNode;
import dev.careen.cluster.model.EndpointSlice;
import dev.careen.cluster.model.Namespace;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.PriorityClass;
import dev.careen.cluster.model.RuntimeClass;
import dev.careen.cluster.model.Selector;
import dev.careen.cluster.model.Service;
import dev.careen.cluster.model.Volume;
import dev.careen.cluster.model.VolumeAttachment;
import dev.careen.cluster.model.Workload;
import dev.careen.cluster.view.ClusterView;
import dev.careen.cluster.view.Snapshot;
import dev.careen.cluster.view.ViewUnavailable;
import dev.careen.quota.LimitRange;
import dev.careen.quota.Quota;
import dev.careen.reconcile.Poller;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** Hands out planners for the cluster as it is now, and refuses while that cannot be known. */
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
        Workload.KINDS.forEach(view::require);
        view.require(Node.KIND, Pod.KIND, Namespace.KIND, Budget.KIND, Service.KIND, EndpointSlice.KIND);
        view.require(PriorityClass.KIND, RuntimeClass.KIND, Quota.KIND, LimitRange.KIND);
        view.require(Claim.KIND, Volume.KIND, CsiNode.KIND, VolumeAttachment.KIND);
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
