package dev.careen.plan;

import java.util.stream.Stream;

/** The replacement would stay Pending. */
final class NoPlace implements Check.OfMove {
    @Override
    public Stream<Finding> inspect(Move move, Batch batch) {
        Landing landing = move.landing();
        if (move.replacement().isEmpty() || !landing.node().isEmpty() || landing.mayReturn() || hasOwnScheduler(move)) {
            return Stream.empty();
        }
        String message = "The replacement of " + move.pod().ref() + " fits on no node: " + landing.why() + ".";
        return Stream.of(
                landing.fitsFreshNode()
                        ? move.finding(
                                        Code.NO_PLACE,
                                        message + " A new node of an autoscaled pool would take it.",
                                        "Make sure that the pool may still grow.")
                                .asWarning()
                        : move.finding(
                                Code.NO_PLACE,
                                message,
                                "Add or free a node that suits it, or accept NO_PLACE to leave it Pending."));
    }

    /** Another scheduler has other rules, so the default one's refusal proves nothing. */
    private static boolean hasOwnScheduler(Move move) {
        return move.replacement()
                .filter(next -> !next.pod().spec().placement().scheduler().isEmpty())
                .isPresent();
    }
}
