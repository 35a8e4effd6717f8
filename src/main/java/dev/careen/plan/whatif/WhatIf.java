package dev.careen.plan.whatif;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.careen.drain.dryrun.DryRun;
import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.rules.Acceptances;
import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.Replacement;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.result.Plan;
import dev.careen.plan.result.Verdict;
import dev.careen.plan.simulation.Planner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Answers a what-if from one snapshot. A plan of all the nodes together says what the pods would run into, and which
 * replacements would never be created. The others are then scheduled in the cluster that remains.
 */
public final class WhatIf {
    private WhatIf() {}

    /** With the answers that the planner has from admission already. */
    public static WhatIfResult answer(WhatIfSpec spec, Planner planner) {
        return answer(spec, planner, any -> planner);
    }

    /** {@code askAdmission} gives the planner once it has the dry runs of the nodes that go. */
    public static WhatIfResult answer(WhatIfSpec spec, Planner planner, Function<List<Node>, Planner> askAdmission) {
        Scenario scenario = Scenario.of(spec, planner.cluster());
        DrainOptions drain = spec.drainOptions();
        Optional<SuddenLoss> loss =
                scenario.isLoss() ? Optional.of(SuddenLoss.of(scenario, planner)) : Optional.empty();
        List<Replacement> replacements = Rescheduling.replacementsOf(scenario.pods(), scenario.cluster());
        var hoped = new Recovery(
                scenario, replacements, loss.map(SuddenLoss::downWebhooks).orElse(List.of()));
        Planner asked = askAdmission.apply(List.copyOf(scenario.gone().values()));
        // Admission seldom refuses a replacement, so the plan is made while all of them are scheduled.
        ForkJoinTask<Plan> planning =
                ForkJoinTask.adapt(() -> planOf(scenario, drain, asked)).fork();
        Rescheduling ifNoneRefused = hoped.with(0);
        Plan plan = planning.join();
        List<Finding> found = new ArrayList<>(plan.findings());
        found.removeIf(finding -> isAboutRestart(finding, scenario.cluster()));
        Set<String> refused = refusedIn(plan, scenario);
        Recovery recovery = hoped.without(refused);
        Rescheduling outcome = refused.isEmpty() ? ifNoneRefused : recovery.with(0);
        ForkJoinTask<List<WhatIfResult.WorkloadOutcome>> workloads =
                ForkJoinTask.adapt(() -> WorkloadOutcomes.of(scenario, outcome)).fork();
        loss.ifPresent(sudden -> {
            found.removeIf(finding -> !SuddenLoss.shares(finding));
            sudden.findings(replacements, outcome).forEach(found::add);
        });
        Map<String, String> beyondHelp = recovery.beyondHelp(outcome);
        OptionalInt needed = OptionalInt.empty();
        if (beyondHelp.isEmpty() && refused.isEmpty()) {
            needed = outcome.placesAll() ? OptionalInt.of(0) : recovery.fewestNodes();
            beyondHelp = needed.isEmpty() && outcome.unadmitted().isEmpty()
                    ? outcome.pending().stream()
                            .collect(toMap(
                                    attempt -> attempt.pod().meta().key(),
                                    attempt -> "with them, " + attempt.result().why(),
                                    (first, second) -> first))
                    : beyondHelp;
        }

        List<Finding> findings = Finding.fold(Stream.concat(
                        found.stream().flatMap(finding -> besides(outcome, finding, scenario)),
                        PlacementFindings.of(scenario, outcome, beyondHelp))
                .map(new Acceptances(drain, scenario.cluster())::apply));
        return new WhatIfResult(
                Verdict.of(findings),
                findings,
                List.copyOf(scenario.gone().keySet()),
                workloads.join(),
                needed.isPresent() ? needed.getAsInt() : null,
                scenario.model().name(),
                scenario.added());
    }

    /** No autoscaler is assumed, since the answer says how many nodes one would have to add. */
    private static Plan planOf(Scenario scenario, DrainOptions drain, Planner planner) {
        List<Node> gone = List.copyOf(scenario.gone().values());
        Planner joined = new Planner(Recovery.joined(scenario, 0), planner.webhooks(), Selector.NOTHING, planner.now());
        // A loss has no drain during which a replacement would need room.
        return scenario.isLoss()
                ? joined.with(planner.admission().only(DryRun.Type.REPLACEMENT)).planButForRoom(drain, gone)
                : joined.with(planner.admission()).plan(drain, gone);
    }

    /** The pods whose replacements admission refuses, whether or not someone has accepted that. */
    private static Set<String> refusedIn(Plan plan, Scenario scenario) {
        Predicate<FindingCode> holds = code ->
                code != FindingCode.NO_PLACE && !(scenario.isLoss() && SuddenLoss.ONLY_IN_A_DRAIN.contains(code));
        return plan.nodes().stream()
                .flatMap(node -> node.pods().stream())
                .filter(pod -> pod.strandedBy().stream().anyMatch(holds))
                .map(Plan.PodPlan::key)
                .collect(toSet());
    }

    /** These nodes do not return, so the pods that stay on them need not start again. */
    private static boolean isAboutRestart(Finding finding, Snapshot cluster) {
        return (finding.code() == FindingCode.REFERENCE_MISSING || finding.code() == FindingCode.REPLACEMENT_UNHEALTHY)
                && finding.pods().stream()
                        .flatMap(key -> cluster.of(Pod.KIND).find(key).stream())
                        .allMatch(pod -> DrainContext.staysWithNode(pod, cluster));
    }

    private static boolean isAboutRoom(Finding finding) {
        return finding.code() == FindingCode.NO_PLACE || finding.code() == FindingCode.PREEMPTS;
    }

    /**
     * The plan's findings about room give way to the final outcome. One remains where a workload fits only once the
     * cordoned nodes are deleted, as with topology spread, because the drain would wait for it.
     */
    private static Stream<Finding> besides(Rescheduling outcome, Finding finding, Scenario scenario) {
        if (!isAboutRoom(finding)) {
            return Stream.of(finding);
        }
        boolean onlyWhileCordoned = !scenario.isLoss()
                && finding.code() == FindingCode.NO_PLACE
                && outcome.pending().isEmpty();
        return finding.pods().stream()
                .filter(any -> onlyWhileCordoned)
                .flatMap(key -> scenario.cluster().of(Pod.KIND).find(key).stream())
                .map(pod -> FindingCode.NO_PLACE
                        .about(
                                pod,
                                finding.subject(),
                                "The replacement of " + pod.ref()
                                        + " has a place once the nodes are deleted, but finds none during the drain.",
                                "Drain with waitForReplacements: false, and delete the nodes straight afterwards.")
                        .asWarning());
    }
}
