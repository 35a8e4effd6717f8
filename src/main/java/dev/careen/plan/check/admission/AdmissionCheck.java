package dev.careen.plan.check.admission;

import dev.careen.kube.meta.Resource;
import dev.careen.kube.snapshot.Endpoints;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.check.Move;
import dev.careen.plan.probe.ProbeResult;
import dev.careen.plan.probe.ProbeResults;
import dev.careen.plan.result.Finding;
import dev.careen.plan.result.FindingCode;
import dev.careen.plan.rules.Probes;
import java.util.stream.Stream;

/** What the API server said to the dry runs of the replacement and of the eviction. */
public final class AdmissionCheck implements Check.OfReplica {
    @Override
    public Stream<Finding> inspect(Move move, Batch batch) {
        ProbeResults probes = batch.context().probes();
        Stream<Finding> ofReplacement = move.replacement().stream()
                .flatMap(any -> judge(
                        probes.of(Probes.ofReplacement(move.pod(), batch.cluster())), "replacement", move, batch));
        Stream<Finding> ofEviction = judge(probes.of(Probes.ofEviction(move.pod())), "eviction", move, batch)
                .filter(any -> Probes.canAskAboutEviction(move.pod(), batch.cluster()))
                .map(finding -> movedByOperator(move, batch) ? finding.asWarning() : finding);
        return Stream.concat(ofReplacement, ofEviction);
    }

    private static Stream<Finding> judge(ProbeResult answer, String what, Move move, Batch batch) {
        String subject = "the " + what + " of " + move.pod().ref();
        if (answer.is(ProbeResult.Outcome.REFUSED)) {
            String remedy = what.equals("eviction")
                    ? "Ask whoever owns that rule. If it is an operator that moves the pod itself, the drain retries until its timeout."
                    : "Change the template of " + move.subject() + ", or the rule that refuses it.";
            String withheld =
                    "The API server refuses " + subject + ". A plan quotes its answer to whoever may create pods in "
                            + move.pod().namespace() + ".";
            return Stream.of(move.finding(
                            FindingCode.ADMISSION_REFUSES,
                            "The API server refuses " + subject + ": "
                                    + answer.message().replaceFirst("\\.?$", "."),
                            remedy)
                    .restricted(new Finding.Restriction(
                            "create", Resource.PODS, move.pod().namespace(), withheld)));
        }
        if (answer.is(ProbeResult.Outcome.UNANSWERED)) {
            return batch.context()
                    .webhooks()
                    .all()
                    .filter(webhook -> webhook.failsClosed() && batch.context().isAskedAbout(webhook, move.pod()))
                    .limit(1)
                    .map(webhook -> move.finding(
                            FindingCode.UNMODELLED,
                            "A dry run of " + subject + " was not answered in time. A webhook such as " + webhook.name()
                                    + " may be slow.",
                            "Plan again in a moment: the answer is kept when it comes."));
        }
        return Stream.empty();
    }

    /** A webhook that sees only evictions usually belongs to an operator, which refuses them and moves the pod itself. */
    private static boolean movedByOperator(Move move, Batch batch) {
        return batch.context()
                .evictionWebhooks(move.pod())
                .anyMatch(webhook -> !webhook.coversPods() && !Endpoints.isDown(webhook, batch.cluster()));
    }
}
