package dev.careen.cli.plan;

import dev.careen.cli.io.CommandFailure;
import dev.careen.cli.io.Output;
import dev.careen.cli.source.ClusterReading;
import dev.careen.cli.source.SourceFlags;
import dev.careen.drain.finding.Finding;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.drain.spec.DrainSpec;
import dev.careen.kube.meta.Names;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.snapshot.Table;
import dev.careen.plan.result.DrainabilityText;
import dev.careen.plan.result.NodeCheck;
import dev.careen.plan.result.WorkloadFinding;
import dev.careen.plan.review.NamespaceFindings;
import dev.careen.plan.simulation.LoneDrains;
import dev.careen.plan.simulation.Planner;
import dev.careen.util.InvalidInput;
import dev.careen.util.Json;
import dev.careen.web.request.Page;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** As {@code GET /api/v1/drainability}, with nothing installed and with what CI needs. */
@Command(name = "check", description = "Give every node's verdict, as if it alone were drained. Changes nothing.")
public final class CheckCommand implements Callable<Integer> {
    @Mixin
    private NodeFlags nodes;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "Judge this namespace's workloads instead, with rights in it alone.")
    private @Nullable String namespace;

    @Mixin
    private CiFlags ci;

    @Mixin
    private PlanFlags planning;

    @Mixin
    private SourceFlags source;

    @Mixin
    private Output output;

    @Override
    public Integer call() {
        // A selector that every node matches: none has a label of this name.
        ObjectNode chosen = nodes.isEmpty() ? Json.object().put("labelSelector", "!careen.dev/none") : nodes.fields();
        DrainSpec spec = Json.MAPPER.convertValue(chosen.setAll(planning.fields()), DrainSpec.class);
        // A fault in the flags is reported before the cluster is read.
        DrainOptions asked = DrainOptions.of(spec, false);
        ci.readBaseline();
        if (namespace != null) {
            return checkNamespace(namespace, spec);
        }

        ClusterReading reading = source.read();

        Table<Node> all = reading.cluster().known(Node.KIND);
        if (all.size() == 0) {
            throw new CommandFailure("the cluster has no nodes");
        }
        Planner planner = planning.plannerFor(asked, reading);
        DrainOptions options = planner.evictionOf(spec);
        List<NodeCheck> found =
                LoneDrains.checkAll(planner, options, options.selection().among(all), answer -> {
                    String node = answer.check().node();
                    return new NodeCheck(
                            node,
                            reading.completed(
                                    answer.check().findings(),
                                    List.of(node),
                                    !answer.batch().moves().isEmpty(),
                                    options.accept()));
                });
        List<NodeCheck> checks = found.stream()
                .map(check -> new NodeCheck(
                        check.node(),
                        check.findings().stream().filter(ci::isNew).toList()))
                .toList();
        Map<String, List<Finding>> tests = new LinkedHashMap<>();
        found.forEach(check -> tests.put(check.node(), check.findings()));

        ci.writeFiles("careen check", "drainability", tests);
        output.answer(
                Page.of(checks.stream().map(NodeCheck::drainability).toList()),
                () -> DrainabilityText.of(checks, planning.details(), "--details")
                        + ci.comparedWith(NodeCheck.findingsOf(found)));
        output.narrate(reading.summary());
        return ci.exitCode(NodeCheck.findingsOf(found));
    }

    private int checkNamespace(String name, DrainSpec spec) {
        InvalidInput.check(Names.isLabel(name), "--namespace", "is not a namespace's name");
        InvalidInput.check(nodes.isEmpty(), "--namespace", "cannot go with nodes or --selector");
        NamespaceFindings found = source.read(name)
                .findings(spec, (its, whole) -> planning.plannerFor(its, DrainOptions.of(spec, false), whole));
        NamespaceFindings shown = found.only(ci::isNew);
        Map<String, List<Finding>> tests = new LinkedHashMap<>();
        found.workloads().forEach(workload -> tests.put(workload.toString(), new ArrayList<>()));
        for (WorkloadFinding each : found.findings()) {
            each.workloads()
                    .forEach(workload -> tests.computeIfAbsent(workload.toString(), any -> new ArrayList<>())
                            .add(each.finding()));
        }

        ci.writeFiles("careen check", name, tests);
        output.answer(shown, () -> shown.toText(planning.details(), "--details") + ci.comparedWith(found.all()));
        return ci.exitCode(found.all());
    }
}
