package dev.careen.plan.service;

import dev.careen.drain.finding.Finding;
import dev.careen.kube.model.node.Node;
import dev.careen.plan.cache.Verdicts;
import dev.careen.plan.result.NodeCheck;
import dev.careen.plan.result.Verdict;
import dev.careen.plan.simulation.Planner;
import dev.careen.reconcile.DutyCycle;
import dev.careen.reconcile.Leadership;
import dev.careen.reconcile.Loops;
import dev.careen.reconcile.Reconciler;
import dev.careen.reconcile.Timing;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Counts the nodes that could not be drained, so that people can be alerted days before they try. */
@Component
@ConditionalOnBooleanProperty(name = "careen.maintenance.enabled", matchIfMissing = true)
final class BlockedNodesGauge implements Reconciler {
    /** A count takes longer only where many nodes are a tight fit. Drains and callers then come first. */
    private static final Duration AT_FULL_SPEED = Duration.ofSeconds(10);

    private static final double SHARE_OF_A_CORE = 0.2;

    private final Planners planners;
    private final Duration interval;
    private final Clock clock;
    private volatile double blocked = Double.NaN;
    private volatile double handledBySurge = Double.NaN;
    private volatile @Nullable Instant countedAsOf;

    BlockedNodesGauge(Planners planners, PlanSettings settings, Loops loops, MeterRegistry meters, Clock clock) {
        this.clock = clock;
        this.planners = planners;
        this.interval = settings.gaugeInterval();
        // Every replica counts, so that the gauge has no gap while the Lease changes hands.
        loops.add("drainability", Leadership.ALWAYS, this);
        Gauge.builder("careen.nodes.blocked", () -> blocked)
                .description("Nodes that a plain eviction could not drain; NaN until the first count")
                .register(meters);
        Gauge.builder("careen.nodes.blocked.handled", () -> handledBySurge)
                .description("Of the blocked nodes, those whose every blocker Careen's own drain would handle")
                .register(meters);
        Gauge.builder("careen.nodes.blocked.age", this::ageInSeconds)
                .description(
                        "How long ago the cluster was as the count of blocked nodes has it; NaN until the first count")
                .baseUnit("seconds")
                .register(meters);
    }

    @Override
    public Optional<Duration> reconcile(String key) {
        Planner planner = planners.currentNow();
        Verdicts.Reading verdicts = planners.verdictsNow(planner);
        var duty = new DutyCycle(AT_FULL_SPEED, SHARE_OF_A_CORE, Timing.REAL);
        int count = 0;
        int handled = 0;
        for (Node node : planner.cluster().known(Node.KIND).all()) {
            if (!duty.restIfDue()) {
                return Optional.empty();
            }
            NodeCheck check = verdicts.of(node);
            if (check.verdict() == Verdict.BLOCKED) {
                count++;
                handled += check.findings().stream().filter(Finding::blocks).allMatch(Finding::handledBySurge) ? 1 : 0;
            }
        }
        blocked = count;
        handledBySurge = handled;
        countedAsOf = planner.now();
        planners.probeSlowly(planner);
        return Optional.empty();
    }

    private double ageInSeconds() {
        Instant then = countedAsOf;
        return then == null
                ? Double.NaN
                : Duration.between(then, clock.instant()).toMillis() / 1000.0;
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
