package dev.careen.plan.cache;

import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.rules.PdbEvaluation;
import dev.careen.drain.rules.Replacement;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.SchedulingConstraints;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Move;
import dev.careen.plan.result.NodeCheck;
import dev.careen.plan.simulation.Checks;
import dev.careen.plan.simulation.LoneDrains;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A node's findings that hold until {@link Touched} names the node, or says that one of the witnesses has less room.
 *
 * @param witnesses the nodes whose room shows that its pods fit elsewhere
 * @param spreading the replacements that have a spread
 * @param tight null if every replacement has witnesses
 */
record KeptCheck(
        NodeCheck check,
        List<String> witnesses,
        List<Pod> spreading,
        @Nullable TightPools tight) {

    /** The mere passing of time can end these. */
    private static final Set<FindingCode> PASSING = Set.of(FindingCode.DO_NOT_DISRUPT, FindingCode.QUOTA_REFUSES);

    /** Empty if the findings may rest on more than {@link Touched} follows. */
    static Optional<KeptCheck> of(LoneDrains.Answer answer) {
        Batch batch = answer.batch();
        if (answer.involvesOthers()
                || !batch.outages().isEmpty()
                || Checks.anyLooksAtOtherNodes(batch)
                || !batch.moves().stream().allMatch(KeptCheck::isFollowed)
                || answer.check().findings().stream().anyMatch(finding -> PASSING.contains(finding.code()))) {
            return Optional.empty();
        }
        Set<String> witnesses = new HashSet<>();
        List<Pod> spreading = new ArrayList<>();
        boolean proved = true;
        for (Move move : batch.moves()) {
            witnesses.addAll(move.scheduled().witnesses());
            proved &= move.replacement().isEmpty()
                    || !move.scheduled().witnesses().isEmpty();
            move.replacement()
                    .map(Replacement::pod)
                    .filter(next -> !next.spec().placement().spread().isEmpty())
                    .ifPresent(spreading::add);
        }
        if (proved) {
            return Optional.of(new KeptCheck(answer.check(), List.copyOf(witnesses), List.copyOf(spreading), null));
        }
        return TightPools.of(batch)
                .map(tight -> new KeptCheck(answer.check(), List.copyOf(witnesses), List.copyOf(spreading), tight));
    }

    boolean outlasts(Touched touched, Disturbance disturbance) {
        return !touched.reaches(check.node())
                && witnesses.stream().noneMatch(touched::mayHaveFilled)
                && spreading.stream().noneMatch(touched::mayHaveChangedDomainsOf)
                && (tight == null || tight.outlast(disturbance));
    }

    /** A budget that refuses is explained by pods anywhere, and a surge or a pod affinity may depend on any node. */
    private static boolean isFollowed(Move move) {
        Pod next = move.replacement().map(Replacement::pod).orElse(null);
        return move.pdb().answer() == PdbEvaluation.Answer.ALLOWS
                && !move.budgetSpent()
                && move.pod().spec().placement().affinity().isEmpty()
                && !move.surge().helps()
                && (next == null || (move.created() && relatesLike(next, move.pod())));
    }

    /** The pods that matter to a replacement's place are found by the labels and the rules of the pod that runs. */
    private static boolean relatesLike(Pod next, Pod old) {
        SchedulingConstraints rules = next.spec().placement();
        SchedulingConstraints running = old.spec().placement();
        return next.meta().labels().equals(old.meta().labels())
                && !rules.crossNamespace()
                && rules.affinity().isEmpty()
                && rules.antiAffinity().equals(running.antiAffinity())
                && rules.spread().equals(running.spread())
                && next.claims().equals(old.claims());
    }
}
