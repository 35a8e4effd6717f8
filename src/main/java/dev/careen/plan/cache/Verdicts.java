package dev.careen.plan.cache;

import static java.util.function.Predicate.not;

import dev.careen.drain.dryrun.DryRun;
import dev.careen.drain.dryrun.DryRunResult;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.drain.spec.DrainSpec;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.webhook.Webhooks;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.result.NodeCheck;
import dev.careen.plan.simulation.LoneDrains;
import dev.careen.plan.simulation.Planner;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Says what the drain of each node alone would run into, and plans again only the nodes that a change has touched. */
public final class Verdicts {

    /** Which nodes a request selects is no part of a simulation. */
    private static final DrainSpec ALONE = DrainSpec.ofNode("any");

    private record Basis(
            Snapshot cluster,
            Webhooks webhooks,
            DrainOptions options,
            Map<DryRun, DryRunResult> answers,
            Map<String, KeptCheck> kept) {}

    /** The verdicts for one planner. Like the planner, it serves one thread. */
    public static final class Reading {
        private final LoneDrains drains;
        private final Map<String, KeptCheck> kept;

        private Reading(Planner planner, Map<String, KeptCheck> kept) {
            this.drains = new LoneDrains(planner, planner.evictionOf(ALONE));
            this.kept = kept;
        }

        public NodeCheck of(Node node) {
            KeptCheck known = kept.get(node.name());
            if (known != null) {
                return known.check();
            }

            LoneDrains.Answer answer = drains.check(node);
            KeptCheck.of(answer).ifPresent(check -> kept.put(node.name(), check));
            return answer.check();
        }
    }

    private volatile @Nullable Basis latest;

    public Reading at(Planner planner) {
        var next = new Basis(
                planner.cluster(),
                planner.webhooks(),
                planner.evictionOf(ALONE),
                planner.admission().all(),
                new ConcurrentHashMap<>());
        Basis last = latest;
        if (last != null
                && last.webhooks().equals(next.webhooks())
                && last.options().equals(next.options())) {
            Touched touched = between(last, next);
            Disturbance disturbance = touched.disturbance();
            last.kept().forEach((node, check) -> {
                if (check.outlasts(touched, disturbance)) {
                    next.kept().put(node, check);
                }
            });
        }
        latest = next;
        return new Reading(planner, next.kept());
    }

    private static Touched between(Basis last, Basis next) {
        var touched = new Touched(last.cluster(), next.cluster(), next.webhooks());
        last.answers().keySet().stream()
                .filter(not(next.answers()::containsKey))
                .forEach(touched::add);
        next.answers().forEach((dryRun, answer) -> {
            if (!answer.saysTheSameAs(last.answers().get(dryRun))) {
                touched.add(dryRun);
            }
        });
        return touched;
    }
}
