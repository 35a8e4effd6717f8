package dev.careen.plan.simulation;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.scheduler.Arrivals;
import dev.careen.drain.scheduler.Scheduler;
import dev.careen.drain.scheduler.resources.NodeResourcesCache;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.plan.TestCluster;
import dev.careen.plan.check.Batch;
import dev.careen.plan.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code -Dtight.seeds=600 -Dtight.orders=500} is the long run. */
class TightFitTest {
    private static final int SEEDS = Integer.getInteger("tight.seeds", 60);
    private static final int ORDERS = Integer.getInteger("tight.orders", 200);

    @Test
    void aFitThatIsSafeByTrialHoldsInOrdersThatWereNotTried() {
        List<Long> harmful = IntStream.rangeClosed(1, SEEDS)
                .boxed()
                .flatMap(seed -> harmfulOrdersIfSafe(seed).stream())
                .toList();
        System.out.println(new TreeMap<>(harmful.stream().collect(groupingBy(orders -> orders, counting()))));

        assertThat(harmful).hasSizeGreaterThan(SEEDS / 10).allMatch(orders -> orders <= ORDERS / 50);
    }

    /** Empty unless the plan is SAFE and rests on trials. The new orders keep to the plan's turns. */
    private static Optional<Long> harmfulOrdersIfSafe(int seed) {
        Planner planner = CrowdedPool.addTo(new TestCluster(), 'a', seed).planner();
        DrainOptions options = TestCluster.options("{}");
        List<BatchSimulation.Result> results = new ArrayList<>();
        List<Finding> findings =
                new Simulation(planner, options, Map.of(), new Siblings()).run(planner.batches(options), results::add);
        BatchOutcome planned = results.get(0).outcome();
        if (Verdict.of(findings) != Verdict.SAFE || planned.fit() != BatchOutcome.Fit.TIGHT) {
            return Optional.empty();
        }
        Batch batch = results.get(0).batch();
        var drain = new SimulatedDrain(batch.context(), options, batch.moves());
        List<String> turns = batch.moves().stream()
                .filter(move -> planned.turns().containsKey(move.key()))
                .sorted(comparing(move -> planned.turns().get(move.key())))
                .map(move -> drain.workloadOf(move.pod()))
                .distinct()
                .toList();
        var scheduler = new Scheduler(
                planner.cluster(), batch.nodes()::contains, any -> false, Selector.NOTHING, new NodeResourcesCache());
        var arrivals = new Arrivals(List.of(), planner.cluster().of(Node.KIND));
        var chance = new Trial.Chance(new Random(seed), Set.of());
        return Optional.of(Stream.generate(() -> new Trial(drain, scheduler, List.of(), arrivals, turns, chance).run())
                .limit(ORDERS)
                .filter(trial -> trial.results().values().stream()
                        .anyMatch(result -> result.node().isEmpty()))
                .count());
    }
}
