package dev.careen.plan.simulation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.careen.drain.dryrun.DryRunResult;
import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.handover.SurgeObstacle;
import dev.careen.drain.handover.SurgeObstacles;
import dev.careen.drain.handover.SurgeRules;
import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.GuardOptOut;
import dev.careen.drain.rules.NeededDryRuns;
import dev.careen.drain.rules.Outage;
import dev.careen.drain.rules.PdbEvaluation;
import dev.careen.drain.rules.Replacement;
import dev.careen.drain.scheduler.SchedulingResult;
import dev.careen.drain.scheduler.filter.SuitableNodes;
import dev.careen.drain.spec.DrainOptions;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Table;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Move;
import dev.careen.quota.admission.NamespaceQuotas;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The drain of nodes that are out together: what becomes of each pod, and what the checks find in that. */
final class BatchSimulation {
    /**
     * How it went.
     *
     * @param findings before any is accepted
     * @param strandedBy by pod, why its replacement will not run
     */
    record Result(
            Batch batch,
            BatchOutcome outcome,
            List<Finding> findings,
            Map<String, List<FindingCode>> strandedBy,
            Map<String, NamespaceQuotas> quotas) {}

    /** Says how the moves end, beside the pods that are Pending already. */
    interface Placing {
        BatchOutcome outcome(DrainContext context, List<Move> moves, List<Pod> pending);
    }

    private final List<Node> nodes;
    private final DrainOptions options;
    private final DrainContext context;
    private final Placing placing;
    private final Siblings siblings;
    private final Function<String, NamespaceQuotas> quotasBefore;
    private final SurgeObstacles obstacles;
    private final List<Pod> leaving;
    private final List<Outage> outages;

    BatchSimulation(
            List<Node> nodes,
            DrainOptions options,
            DrainContext context,
            Placing placing,
            Siblings siblings,
            Function<String, NamespaceQuotas> quotasBefore) {
        Set<String> names = nodes.stream().map(Node::name).collect(toCollection(LinkedHashSet::new));
        this.nodes = nodes;
        this.options = options;
        this.context = context;
        this.placing = placing;
        this.siblings = siblings;
        this.quotasBefore = quotasBefore;
        this.obstacles = new SurgeObstacles(context, node -> names.contains(node.name()));
        this.leaving = names.stream()
                .flatMap(node -> context.leavingFrom(node).stream())
                .toList();
        this.outages = Outage.ofDraining(names, context);
    }

    /** A replacement that is refused takes no room and never gives its budget back, so the drain is then played again. */
    Result run() {
        Result first = run(Set.of());
        Set<String> neverCreated = first.strandedBy().entrySet().stream()
                .filter(each -> each.getValue().stream().anyMatch(code -> code != FindingCode.NO_PLACE))
                .map(Map.Entry::getKey)
                .collect(toSet());
        if (neverCreated.isEmpty()) {
            return first;
        }
        Result second = run(neverCreated);
        Stream<Finding> alsoNoPlace = first.findings().stream()
                .filter(finding -> finding.code() == FindingCode.NO_PLACE && neverCreated.containsAll(finding.pods()));
        return new Result(
                second.batch(),
                second.outcome(),
                Stream.concat(second.findings().stream(), alsoNoPlace).toList(),
                second.strandedBy(),
                second.quotas());
    }

    private Result run(Set<String> neverCreated) {
        Map<String, NamespaceQuotas> quotas = new HashMap<>();
        leaving.forEach(pod -> quotas.put(
                pod.namespace(),
                quotas.computeIfAbsent(pod.namespace(), quotasBefore).without(pod)));
        List<Move> planned = leaving.stream()
                .map(pod -> moveOf(pod, !neverCreated.contains(pod.meta().key()), quotas))
                .toList();
        List<Pod> pending = pending(planned);
        BatchOutcome outcome = placing.outcome(
                context, planned, pending.stream().limit(Batch.MOST_PENDING).toList());
        // The Pending pods that were left out may take any replacement's room.
        Set<String> uncertain = pending.size() <= Batch.MOST_PENDING
                ? outcome.orderDependent()
                : planned.stream()
                        .filter(move -> move.arrival().isPresent())
                        .map(Move::key)
                        .collect(toSet());
        List<Move> moves = planned.stream()
                .map(move -> new Move(
                        move.pod(),
                        move.subject(),
                        move.pdb(),
                        move.replacement(),
                        move.refusals(),
                        move.created(),
                        outcome.resultOf(move.pod()),
                        move.surge(),
                        outcome.budgetSpent().contains(move.key())))
                .toList();
        var batch = new Batch(nodes, options, context, moves, outages, uncertain);
        List<Finding> findings = Checks.inspect(batch, siblings);
        return new Result(batch, outcome, findings, strandedBy(findings), quotas);
    }

    private Move moveOf(Pod pod, boolean created, Map<String, NamespaceQuotas> quotas) {
        Siblings.Facts facts = siblings.factsOf(pod, context);
        Optional<Replacement> next = facts.replacement();
        PdbEvaluation pdb = facts.pdb();
        NamespaceQuotas usage = requireNonNull(quotas.get(pod.namespace()));
        List<NamespaceQuotas.Refusal> refusals = next.map(
                        replacement -> usage.refusals(replacement.pod().spec()))
                .orElse(List.of());
        next.filter(any -> refusals.isEmpty())
                .ifPresent(replacement ->
                        quotas.put(pod.namespace(), usage.with(replacement.pod().spec())));
        boolean helps = next.isPresent()
                && SurgeRules.helps(pod, pdb.answer() != PdbEvaluation.Answer.ALLOWS, () -> outages, options, context);
        Move.Surge surge = helps ? new Move.Surge(true, obstacle(pod, created), options.surge()) : Move.Surge.NEEDLESS;
        return new Move(pod, facts.subject(), pdb, next, refusals, created, SchedulingResult.NONE, surge, false);
    }

    /** A webhook that must admit its own backend is the one refusal that surge itself prevents. */
    private @Nullable SurgeObstacle obstacle(Pod pod, boolean created) {
        if (options.byGuard() && GuardOptOut.applies(pod, context.cluster())) {
            return new SurgeObstacle(SurgeObstacle.Cause.BY_DESIGN, "the guard leaves it alone");
        }
        return obstacles
                .of(pod)
                .or(() -> Optional.of(new SurgeObstacle(SurgeObstacle.Cause.BY_DESIGN, "its replacement would not run"))
                        .filter(any -> !created && options.surge()))
                .orElse(null);
    }

    /** One that the scheduler has refused gets another chance only if its place depends on the pods that move. */
    private List<Pod> pending(List<Move> moves) {
        List<Pod> all = context.cluster().of(Pod.KIND).by(Pod.BY_TROUBLE, Pod.UNSCHEDULED).stream()
                .filter(pod -> !leaving.isEmpty() && pod.spec().placement().isSimulated())
                .filter(pod -> pod.status().unschedulable().isEmpty()
                        || leaving.stream()
                                .anyMatch(other -> other.namespace().equals(pod.namespace())
                                        && (pod.spec().placement().dependsOnPods()
                                                || other.spec().placement().dependsOnPods())))
                .toList();
        if (all.size() <= Batch.MOST_PENDING) {
            return all;
        }
        Table<Node> known = context.cluster().of(Node.KIND);
        Set<String> usable = moves.stream()
                .flatMap(move -> move.arrival().stream())
                .map(next -> SuitableNodes.of(next.pod(), known))
                .distinct()
                .flatMap(suitable -> suitable.all().stream())
                .map(Node::name)
                .collect(toSet());
        return all.stream()
                .filter(pod ->
                        SuitableNodes.of(pod, known).all().stream().anyMatch(node -> usable.contains(node.name())))
                .toList();
    }

    private Map<String, List<FindingCode>> strandedBy(List<Finding> findings) {
        Map<String, List<FindingCode>> stranded = new HashMap<>();
        for (Finding finding : findings) {
            if (finding.blocks() && finding.code().preventsReplacement()) {
                finding.pods().stream()
                        .filter(key -> finding.code() != FindingCode.ADMISSION_REFUSES || isReplacementRefused(key))
                        .forEach(key -> stranded.merge(
                                key,
                                List.of(finding.code()),
                                (old, more) -> Stream.concat(old.stream(), more.stream())
                                        .distinct()
                                        .toList()));
            }
        }
        return stranded;
    }

    private boolean isReplacementRefused(String key) {
        return context.cluster()
                .of(Pod.KIND)
                .find(key)
                .filter(pod -> context.admission()
                        .of(NeededDryRuns.ofReplacement(pod, context.cluster()))
                        .is(DryRunResult.Outcome.REFUSED))
                .isPresent();
    }
}
