package dev.careen.plan.check.admission;

import dev.careen.kube.model.webhook.Webhook;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.check.Move;
import dev.careen.plan.result.Finding;
import dev.careen.plan.result.FindingCode;
import dev.careen.plan.rules.DrainContext;
import dev.careen.plan.rules.Outage;
import java.util.stream.Stream;

/** A webhook that loses its last backend refuses everything, or checks nothing, until that is back. */
public final class LastWebhookBackendCheck implements Check {
    @Override
    public Stream<Finding> inspect(Batch batch) {
        return batch.outages().stream()
                .flatMap(outage -> batch.context()
                        .webhooks()
                        .all()
                        .filter(webhook -> outage.service().equals(webhook.service()))
                        .flatMap(webhook -> batch.backendsOf(outage)
                                .map(move -> batch.unlessPrevented(outage, finding(webhook, outage, move, batch)))));
    }

    /** Whether every backend's replacement needs the webhook itself. */
    static boolean needsItself(Webhook webhook, Outage outage, DrainContext context) {
        return outage.backends().stream().allMatch(pod -> context.admitsReplacementOf(webhook, pod));
    }

    private static Finding finding(Webhook webhook, Outage outage, Move move, Batch batch) {
        String loss = "The webhook " + webhook.name() + " loses every ready backend of " + outage.service();
        String remedy = move.orSurge("Run a backend of " + outage.service() + " on another node");
        if (!webhook.failsClosed()) {
            return FindingCode.WEBHOOK_BYPASSED.about(
                    move.pod(), webhook.ref(), loss + ". It fails open, so requests pass unchecked meanwhile.", remedy);
        }
        if (webhook.matchConditions().isEmpty() && needsItself(webhook, outage, batch.context())) {
            return FindingCode.WEBHOOK_LAST_BACKEND.about(
                    move.pod(),
                    webhook.ref(),
                    loss
                            + ". It fails closed and must admit that backend's own replacement, so it would never come back.",
                    remedy);
        }
        return FindingCode.WEBHOOK_LAST_BACKEND
                .about(
                        move.pod(),
                        webhook.ref(),
                        loss + ". It fails closed, so what it checks is refused meanwhile.",
                        remedy)
                .asWarning();
    }
}
