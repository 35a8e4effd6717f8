package dev.careen.plan;

import java.util.stream.Stream;

/** A Service is left with nobody to serve it until a replacement is Ready. */
final class ServiceOutage implements Check {
    @Override
    public Stream<Finding> inspect(Batch batch) {
        return batch.outages().stream()
                .flatMap(outage -> batch.backendsOf(outage).map(move -> {
                    int count = outage.backends().size();
                    String message = outage.service() + " loses "
                            + (count == 1 ? "its only ready endpoint." : "all its " + count + " ready endpoints.");
                    String remedy = move.orSurge("Run a ready replica on another node");
                    return batch.unlessPrevented(
                            outage, Code.SERVICE_OUTAGE.about(move.pod(), outage.service(), message, remedy));
                }));
    }
}
