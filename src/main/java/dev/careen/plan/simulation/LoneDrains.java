package dev.careen.plan.simulation;

import dev.careen.kube.model.node.Node;
import dev.careen.plan.check.Move;
import dev.careen.plan.result.Finding;
import dev.careen.plan.result.NodeCheck;
import dev.careen.plan.result.Plan;
import dev.careen.plan.scheduler.Vacancies;
import dev.careen.plan.spec.DrainOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Plans the drains of many nodes, each as if it alone were drained, and shares the work that they have in common. */
public final class LoneDrains {

    /** One node's findings, and what becomes of the pods that leave it. */
    public record Answer(NodeCheck check, List<Move> moves) {}

    private final Planner planner;
    private final DrainOptions options;
    private final BatchSimulation.Recall recall;

    public LoneDrains(Planner planner, DrainOptions options) {
        this.planner = planner;
        this.options = options;
        this.recall = new BatchSimulation.Recall(
                new Siblings(), new Vacancies(planner.cluster(), any -> false, planner.nodeResources()));
    }

    public Plan plan(Node node) {
        var details = new PlanDetails();
        return details.with(run(node, details));
    }

    /** Quicker than a plan. */
    public Answer check(Node node) {
        List<Move> moves = new ArrayList<>();
        List<Finding> findings = run(node, result -> moves.addAll(result.batch().moves()));
        return new Answer(new NodeCheck(node.name(), findings), moves);
    }

    private List<Finding> run(Node node, Consumer<BatchSimulation.Result> observer) {
        return new Simulation(planner, options, Map.of()).recalling(recall).run(List.of(List.of(node)), observer);
    }
}
