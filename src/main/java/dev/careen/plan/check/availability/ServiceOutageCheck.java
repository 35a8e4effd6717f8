package dev.careen.plan.check.availability;

import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.result.Finding;
import dev.careen.plan.result.FindingCode;
import java.util.stream.Stream;

/** A Service has no ready endpoint until a replacement is Ready. */
public final class ServiceOutageCheck implements Check {
    @Override
    public Stream<Finding> inspect(Batch batch) {
        return batch.outages().stream()
                .flatMap(outage -> batch.backendsOf(outage).map(move -> {
                    int count = outage.backends().size();
                    String message = outage.service() + " loses "
                            + (count == 1 ? "its only ready endpoint." : "all its " + count + " ready endpoints.");
                    String remedy = move.orSurge("Run a ready replica on another node");
                    return batch.unlessPrevented(
                            outage, FindingCode.SERVICE_OUTAGE.about(move.pod(), outage.service(), message, remedy));
                }));
    }
}
