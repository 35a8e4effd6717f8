package dev.careen.maintenance;

import dev.careen.kube.client.Connection;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.snapshot.ViewUnavailable;
import dev.careen.maintenance.model.ClusterPolicy;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.plan.result.Wait;
import dev.careen.plan.service.Planners;
import dev.careen.plan.simulation.Planner;
import dev.careen.reconcile.Poller;
import org.springframework.stereotype.Component;

/** Fails closed: no node starts and no pod is evicted unless the cluster and the policy can be seen, and allow it. */
@Component
final class DrainPreconditions {
    /** Either a planner and a policy to go on with, or the reason not to. */
    sealed interface State {}

    record Open(Planner planner, ClusterPolicy policy) implements State {}

    record Shut(Wait why) implements State {}

    private final Planners planners;
    private final Poller<ClusterPolicy> policies;
    private final Ref source;

    DrainPreconditions(Planners planners, Poller<ClusterPolicy> policies, Connection connection) {
        this.planners = planners;
        this.policies = policies;
        this.source = new Ref("ConfigMap", connection.namespace(), ClusterPolicy.NAME);
    }

    State state(Maintenance maintenance) {
        ClusterPolicy policy = policies.peek()
                .orElseGet(() -> new ClusterPolicy(source, "Everything is paused. " + policies.whyNotReady(), null));
        try {
            Planner planner = planners.currentNow();
            return policy.pausing().<State>map(Shut::new).orElseGet(() -> new Open(planner, policy));
        } catch (ViewUnavailable blind) {
            return new Shut(new Wait(maintenance.ref(), String.valueOf(blind.getMessage())));
        }
    }
}
