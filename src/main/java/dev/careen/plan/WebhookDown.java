package dev.careen.plan;

import dev.careen.admission.Webhook;
import dev.careen.cluster.view.Snapshot;
import java.util.List;
import java.util.stream.Stream;

/** A fail-closed webhook without a backend refuses whatever it is asked about. */
final class WebhookDown implements Check {
    @Override
    public Stream<Finding> inspect(Batch batch) {
        return batch.scene()
                .webhooks()
                .all()
                .filter(webhook -> webhook.failsClosed()
                        && webhook.matchConditions().isEmpty()
                        && isDown(webhook, batch.cluster()))
                .flatMap(webhook -> batch.evicted()
                        .filter(move -> batch.scene().isAskedAbout(webhook, move.pod()))
                        .map(move -> down(webhook, move)));
    }

    static boolean isDown(Webhook webhook, Snapshot cluster) {
        return webhook.backends(cluster).filter(List::isEmpty).isPresent();
    }

    private static Finding down(Webhook webhook, Move move) {
        return Code.WEBHOOK_DOWN.about(
                move.pod(),
                webhook.ref(),
                "The webhook %s fails closed and %s has no ready backend, so %s cannot be moved."
                        .formatted(webhook.name(), webhook.service(), move.pod().ref()),
                "Repair the pods behind " + webhook.service() + ", or set failurePolicy: Ignore on " + webhook.name()
                        + ".");
    }
}
