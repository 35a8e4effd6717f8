package dev.careen.plan.service;

import dev.careen.kube.model.node.Node;
import dev.careen.plan.result.Verdict;
import dev.careen.plan.simulation.Planner;
import dev.careen.reconcile.DutyCycle;
import dev.careen.reconcile.Leadership;
import dev.careen.reconcile.Leases;
import dev.careen.reconcile.Loops;
import dev.careen.reconcile.Reconciler;
import dev.careen.reconcile.Timing;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Counts the nodes that could not be drained, so that people can be alerted days before they try. */
@Component
@ConditionalOnBooleanProperty(name = "careen.maintenance.enabled", matchIfMissing = true)
final class BlockedNodesGauge implements Reconciler {
    /** Nobody waits for the count, whereas a new leader has drains to resume and callers to answer. */
    private static final double SHARE_OF_A_CORE = 0.2;

    private final Planners planners;
    private final Duration interval;
    private volatile double blocked = Double.NaN;

    BlockedNodesGauge(Planners planners, PlanSettings settings, Leases leases, Loops loops, MeterRegistry meters) {
        this.planners = planners;
        this.interval = settings.gaugeInterval();
        Leadership leadership = leases.electFor(Leases.MAIN);
        loops.add("drainability", leadership, this);
        Gauge.builder("careen.nodes.blocked", () -> leadership.holds() ? blocked : Double.NaN)
                .description("Nodes whose drain would be blocked; NaN on a replica that does not lead")
                .register(meters);
    }

    @Override
    public Optional<Duration> reconcile(String key) {
        Planner planner = planners.forGauge();
        var duty = new DutyCycle(SHARE_OF_A_CORE, Timing.REAL);
        int count = 0;
        for (Node node : planner.cluster().known(Node.KIND).all()) {
            if (!duty.restIfDue()) {
                return Optional.empty();
            }
            if (planner.planAlone(node.name()).verdict() == Verdict.BLOCKED) {
                count++;
            }
        }
        blocked = count;
        return Optional.empty();
    }

    @Override
    public Collection<String> keys() {
        return List.of("gauge");
    }

    @Override
    public Duration resync() {
        return interval;
    }
}
