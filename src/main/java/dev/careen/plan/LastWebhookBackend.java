package dev.careen.plan;

import dev.careen.admission.Webhook;
import java.util.stream.Stream;

/** A webhook that loses its last backend refuses everything, or checks nothing, until that is back. */
final class LastWebhookBackend implements Check {
    @Override
    public Stream<Finding> inspect(Batch batch) {
        return batch.outages().stream()
                .flatMap(outage -> batch.scene()
                        .webhooks()
                        .all()
                        .filter(webhook -> outage.service().equals(webhook.service()))
                        .flatMap(webhook -> batch.backendsOf(outage)
                                .map(move -> batch.unlessPrevented(outage, finding(webhook, outage, move, batch)))));
    }

    /** Whether every backend's replacement needs the webhook itself. */
    static boolean needsItself(Webhook webhook, Outage outage, Scene scene) {
        return outage.backends().stream().allMatch(pod -> scene.admitsReplacementOf(webhook, pod));
    }

    private static Finding finding(Webhook webhook, Outage outage, Move move, Batch batch) {
        String loss = "The webhook " + webhook.name() + " loses every ready backend of " + outage.service();
        String remedy = move.orSurge("Run a backend of " + outage.service() + " on another node");
        if (!webhook.failsClosed()) {
            return Code.WEBHOOK_BYPASSED.about(
                    move.pod(), webhook.ref(), loss + ". It fails open, so requests pass unchecked meanwhile.", remedy);
        }
        if (webhook.matchConditions().isEmpty() && needsItself(webhook, outage, batch.scene())) {
            return Code.WEBHOOK_LAST_BACKEND.about(
                    move.pod(),
                    webhook.ref(),
                    loss
                            + ". It fails closed and must admit that backend's own replacement, so it would never come back.",
                    remedy);
        }
        return Code.WEBHOOK_LAST_BACKEND
                .about(
                        move.pod(),
                        webhook.ref(),
                        loss + ". It fails closed, so what it checks is refused meanwhile.",
                        remedy)
                .asWarning();
    }
}
