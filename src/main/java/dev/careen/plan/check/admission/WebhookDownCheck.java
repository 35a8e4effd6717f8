package dev.careen.plan.check.admission;

import dev.careen.kube.model.webhook.Webhook;
import dev.careen.kube.snapshot.Endpoints;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.check.Move;
import dev.careen.plan.result.Finding;
import dev.careen.plan.result.FindingCode;
import java.util.stream.Stream;

/** A fail-closed webhook without a backend refuses whatever it is asked about. */
public final class WebhookDownCheck implements Check {
    @Override
    public Stream<Finding> inspect(Batch batch) {
        return batch.context()
                .webhooks()
                .all()
                .filter(webhook -> webhook.failsClosed()
                        && webhook.matchConditions().isEmpty()
                        && Endpoints.isDown(webhook, batch.cluster()))
                .flatMap(webhook -> batch.evicted()
                        .filter(move -> batch.context().isAskedAbout(webhook, move.pod()))
                        .map(move -> down(webhook, move)));
    }

    private static Finding down(Webhook webhook, Move move) {
        return FindingCode.WEBHOOK_DOWN.about(
                move.pod(),
                webhook.ref(),
                "The webhook %s fails closed and %s has no ready backend, so %s cannot be moved."
                        .formatted(webhook.name(), webhook.service(), move.pod().ref()),
                "Repair the pods behind " + webhook.service() + ", or set failurePolicy: Ignore on " + webhook.name()
                        + ".");
    }
}
