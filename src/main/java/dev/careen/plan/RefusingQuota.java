package dev.careen.plan;

import java.util.stream.Stream;

/** A quota or a limit range that came after the pod may refuse its replacement. */
final class RefusingQuota implements Check.OfMove {
    @Override
    public Stream<Finding> inspect(Move move, Batch batch) {
        return move.refusals().stream()
                .map(refusal -> Code.QUOTA_REFUSES.about(
                        move.pod(),
                        refusal.subject(),
                        "%s would refuse the replacement of %s, even once that is gone: %s."
                                .formatted(refusal.subject(), move.pod().ref(), refusal.message()),
                        "Relax " + refusal.subject() + ", or change the resources in the template of " + move.subject()
                                + "."));
    }
}
