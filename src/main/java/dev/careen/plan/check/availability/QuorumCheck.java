package dev.careen.plan.check.availability;

import static java.util.stream.Collectors.groupingBy;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.finding.Severity;
import dev.careen.drain.finding.Wait;
import dev.careen.drain.order.MemberOrder;
import dev.careen.drain.rules.Acceptances;
import dev.careen.drain.rules.Members;
import dev.careen.drain.rules.Pacing;
import dev.careen.drain.rules.ReplacementWaits;
import dev.careen.drain.rules.Replicas;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.check.Move;
import dev.careen.util.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A StatefulSet's members leave one at a time, which keeps a majority only if enough of the others are Ready. */
public final class QuorumCheck implements Check {
    /** A smaller set has no majority without any one member, so nothing that needs one is run that way. */
    private static final int SMALLEST = 3;

    @Override
    public Stream<Finding> inspect(Batch batch) {
        return batch
                .evicted()
                .filter(move -> move.pod().isReady() && move.pod().isStatefulSetMember())
                .collect(groupingBy(Move::subject, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(members -> inspect(members, batch));
    }

    /** Why the drain would hold this member for as long as another node is held. One that is only starting comes back by itself. */
    private static Optional<Wait> awaitedMember(Pod pod, Replicas set, Batch batch) {
        var accepted = new Acceptances(batch.options(), batch.cluster());
        return Members.setsWith(set).stream()
                .filter(each -> MemberOrder.applies(pod, set) && MemberOrder.isShort(pod, each, List.of(), accepted))
                .flatMap(each -> ReplacementWaits.failureOf(each).stream())
                .findFirst();
    }

    private static Stream<Finding> inspect(List<Move> leaving, Batch batch) {
        Move first = leaving.get(0);
        Replicas set = Replicas.of(first.pod(), batch.cluster()).orElseThrow();
        Optional<Wait> awaited = awaitedMember(first.pod(), set, batch);
        if (awaited.isPresent()) {
            String message =
                    "The members of %s leave one at a time, and one that left a node which a maintenance holds is not back. %s"
                            .formatted(first.subject(), awaited.get().message());
            String remedy = "Release that node first. If the members need no majority, accept QUORUM_AT_RISK.";
            return leaving.stream().map(move -> move.finding(FindingCode.QUORUM_AT_RISK, message, remedy));
        }
        int size = set.wanted().orElseGet(() -> (int) set.pods().count());
        int majority = size / 2 + 1;
        // A member on a silent node may still read Ready.
        long ready = set.pods()
                .filter(pod -> pod.isReady()
                        && batch.cluster()
                                .of(Node.KIND)
                                .find(pod.node())
                                .filter(node -> !node.isReady())
                                .isEmpty())
                .count();
        List<Move> counted = leaving.stream()
                .filter(move -> batch.cluster()
                        .of(Node.KIND)
                        .find(move.pod().node())
                        .filter(Node::isReady)
                        .isPresent())
                .toList();
        long stranded = counted.stream().filter(move -> !move.comesBack()).count();
        boolean inTurn = Pacing.canRunBesideReplacement(first.pod(), batch.cluster());
        long left = ready - (inTurn ? Math.min(counted.size(), stranded + 1) : counted.size());
        boolean budgetGuards = batch.context().budgetsHold()
                && first.pdb().budgets().stream()
                        .anyMatch(budget -> budget.desiredHealthy() >= majority && budget.currentHealthy() == ready);
        if (size < SMALLEST || counted.isEmpty() || left >= majority || budgetGuards) {
            return Stream.empty();
        }
        String cause = ready < size
                ? (size - ready) + " of them " + (size - ready == 1 ? "is" : "are") + " down already"
                : inTurn ? Text.count(stranded, "member") + " cannot run elsewhere" : "they can only move together";
        String message = "%s would be left with %d of %d members, which is no majority: %s."
                .formatted(first.subject(), left, size, cause);
        String remedy =
                (ready < size ? "Repair the other members first" : "Spread the members, or take fewer nodes at once")
                        + ". If they need no majority, accept QUORUM_AT_RISK.";
        return counted.stream()
                .map(move -> move.finding(FindingCode.QUORUM_AT_RISK, message, remedy)
                        .as(ready >= majority ? Severity.BLOCKER : Severity.WARNING));
    }
}
