package dev.careen.plan.simulation;

import dev.careen.drain.scheduler.Vacancies;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.kube.model.node.Node;
import dev.careen.plan.check.Batch;
import dev.careen.plan.result.NodeCheck;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Function;

/** Plans the drains of many nodes, each as if it alone were drained, and shares the work that they have in common. */
public final class LoneDrains {

    /**
     * One node's findings, and what becomes of the pods that leave it.
     *
     * @param involvesOthers whether Pending, stopping or preempted pods had a part in that
     */
    public record Answer(NodeCheck check, Batch batch, boolean involvesOthers) {}

    private final Planner planner;
    private final DrainOptions options;
    private final Siblings siblings;
    private final Vacancies vacancies;

    public LoneDrains(Planner planner, DrainOptions options) {
        this(planner, options, new Siblings());
    }

    private LoneDrains(Planner planner, DrainOptions options, Siblings siblings) {
        this.siblings = siblings;
        this.planner = planner;
        this.options = options;
        this.vacancies = new Vacancies(planner.cluster(), any -> false, List.of(), planner.nodeResources());
    }

    /** What {@code result} makes of each node's answer, in the nodes' order. Each core takes a share of the nodes. */
    public static <R> List<R> checkAll(
            Planner planner, DrainOptions options, List<Node> nodes, Function<Answer, R> result) {
        Map<Thread, LoneDrains> drains = new ConcurrentHashMap<>();
        var siblings = new Siblings();
        // A planner serves one thread, and each call of with() makes a new one.
        Function<Thread, LoneDrains> fresh =
                any -> new LoneDrains(planner.with(planner.admission()), options, siblings);
        // A task for each node, because one that is a tight fit takes as long as a hundred others.
        List<ForkJoinTask<R>> tasks = nodes.stream()
                .map(node -> ForkJoinTask.adapt(() -> result.apply(
                        drains.computeIfAbsent(Thread.currentThread(), fresh).check(node))))
                .toList();
        return ForkJoinTask.invokeAll(tasks).stream().map(ForkJoinTask::join).toList();
    }

    public Answer check(Node node) {
        var simulation = new Simulation(planner, options, Map.of(), siblings);
        BatchSimulation.Result result = simulation.drain(List.of(node), vacancies);
        return new Answer(
                new NodeCheck(node.name(), simulation.findings()),
                result.batch(),
                !result.outcome().involved().isEmpty());
    }
}
