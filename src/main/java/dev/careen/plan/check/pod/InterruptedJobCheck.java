package dev.careen.plan.check.pod;

import dev.careen.kube.meta.Marks;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.workload.JobFailurePolicy;
import dev.careen.kube.model.workload.Workload;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.check.Move;
import dev.careen.plan.result.Finding;
import dev.careen.plan.result.FindingCode;
import dev.careen.plan.rules.Replicas;
import dev.careen.util.Text;
import java.util.stream.Stream;

/** An evicted Job pod loses its work, and usually counts as a failure. */
public final class InterruptedJobCheck implements Check.OfMove {
    @Override
    public Stream<Finding> inspect(Move move, Batch batch) {
        if (!move.pod().isActive()
                || move.pod().owner().filter(owner -> owner.is(Resource.JOBS)).isEmpty()) {
            return Stream.empty();
        }
        JobFailurePolicy terms = Replicas.ownerOf(move.pod(), batch.cluster())
                .map(Workload::job)
                .orElse(new JobFailurePolicy("", Integer.MAX_VALUE, "", -1));
        long lost = batch.evicted()
                .filter(other -> other.pod().isActive() && other.subject().equals(move.subject()))
                .count();
        boolean forgiven = terms.isRunByCareen() || terms.onDisruption().equals("Ignore");
        String cost;
        if (terms.onDisruption().startsWith("Fail")) {
            cost = "fails for good: its pod failure policy says " + terms.onDisruption() + " on a disruption.";
        } else if (!forgiven && lost > terms.retriesLeft()) {
            cost = "fails for good: it loses %s and may lose only %d more."
                    .formatted(Text.count(lost, "pod"), Math.max(0, terms.retriesLeft()));
        } else if (move.pod().status().phase().equals("Pending")) {
            return Stream.empty();
        } else {
            cost = "loses the work of " + Text.count(lost, "pod")
                    + (forgiven ? ", which does not count as a failure." : ", which counts against its backoffLimit.");
        }
        return Stream.of(move.finding(
                FindingCode.JOB_INTERRUPTED,
                move.subject() + " " + cost,
                "Let it finish first: annotate its pods " + Marks.SAFE_TO_EVICT
                        + "=on-completion, and the drain waits."));
    }
}
