package dev.careen.maintenance;

import dev.careen.cluster.api.Connection;
import dev.careen.cluster.model.Ref;
import dev.careen.cluster.view.ViewUnavailable;
import dev.careen.plan.Planner;
import dev.careen.plan.Planners;
import dev.careen.plan.Wait;
import dev.careen.reconcile.Poller;
import org.springframework.stereotype.Component;

/** Fails closed: no node starts and no pod is evicted unless the cluster and the policy can be seen, and allow it. */
@Component
final class Gate {
    /** Either a planner and a policy to go on with, or the reason not to. */
    sealed interface State {}

    record Open(Planner planner, Policy policy) implements State {}

    record Shut(Wait why) implements State {}

    private final Planners planners;
    private final Poller<Policy> policies;
    private final Ref source;

    Gate(Planners planners, Poller<Policy> policies, Connection connection) {
        this.planners = planners;
        this.policies = policies;
        this.source = new Ref("ConfigMap", connection.namespace(), Policy.NAME);
    }

    State state(Maintenance maintenance) {
        Policy policy = policies.peek()
                .orElseGet(() -> new Policy(source, "Everything is paused. " + policies.whyNotReady(), ""));
        try {
            Planner planner = planners.currentNow();
            return policy.pausing().<State>map(Shut::new).orElseGet(() -> new Open(planner, policy));
        } catch (ViewUnavailable blind) {
            return new Shut(new Wait(maintenance.ref(), String.valueOf(blind.getMessage())));
        }
    }
}
