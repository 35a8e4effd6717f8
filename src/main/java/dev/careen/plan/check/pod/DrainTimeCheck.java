package dev.careen.plan.check.pod;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.handover.SurgeRules;
import dev.careen.drain.handover.WithdrawalRules;
import dev.careen.drain.order.MemberOrder;
import dev.careen.drain.rules.EvictionWave;
import dev.careen.drain.rules.Members;
import dev.careen.drain.rules.Replicas;
import dev.careen.kube.meta.Ref;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.check.Move;
import dev.careen.util.Durations;
import dev.careen.util.Text;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Pods that each stop in time may together outlast the timeout, where they leave in turn. */
public final class DrainTimeCheck implements Check {
    /** The longest that some pods of one wave take, one after another. */
    private record Chain(Ref subject, List<Move> moves, int rounds, long seconds) {}

    @Override
    public Stream<Finding> inspect(Batch batch) {
        long timeout = batch.options().timeout().toSeconds();
        List<Move> moves = batch.evicted().filter(move -> move.pod().isActive()).toList();
        long ifAllInTurn = moves.stream()
                .mapToLong(move -> graceOf(move, batch) + waitOf(move, batch))
                .sum();
        // A single grace period that is too long has a finding of its own.
        if (timeout == 0 || ifAllInTurn <= timeout || moves.stream().anyMatch(move -> graceOf(move, batch) > timeout)) {
            return Stream.empty();
        }
        List<Chain> waves = moves.stream()
                .collect(groupingBy(move -> EvictionWave.of(move.pod()), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(wave -> longestIn(wave, batch))
                .toList();
        long total = waves.stream().mapToLong(Chain::seconds).sum();
        if (total <= timeout) {
            return Stream.empty();
        }
        Chain longest = Collections.max(waves, comparingLong(Chain::seconds));
        String message = "The drain may take %s, and the node's timeout is %s: %s."
                .formatted(
                        Durations.format(Duration.ofSeconds(total)),
                        Durations.format(batch.options().timeout()),
                        waves.stream().map(DrainTimeCheck::describe).collect(joining(", and then ")));
        return longest.moves().stream()
                .map(move -> FindingCode.OUTLASTS_TIMEOUT.about(
                        move.pod(),
                        longest.subject(),
                        message,
                        "Choose a longer timeout, or a shorter gracePeriodSeconds or connectionDrain."));
    }

    private static Chain longestIn(List<Move> wave, Batch batch) {
        return wave.stream()
                .collect(groupingBy(
                        move -> setOf(move, batch).map(Members::wholeOf).orElse(move.subject()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .entrySet()
                .stream()
                .map(group -> chainOf(group.getKey(), group.getValue(), batch))
                .max(comparingLong(Chain::seconds))
                .orElseThrow();
    }

    private static Chain chainOf(Ref subject, List<Move> moves, Batch batch) {
        List<Move> members = moves.stream()
                .filter(move -> setOf(move, batch)
                        .filter(set -> MemberOrder.applies(move.pod(), set))
                        .isPresent())
                .toList();
        if (members.size() > 1) {
            return new Chain(
                    subject,
                    members,
                    members.size(),
                    members.stream().mapToLong(move -> graceOf(move, batch)).sum());
        }
        long grace =
                moves.stream().mapToLong(move -> graceOf(move, batch)).max().orElse(0);
        List<Move> surging = moves.stream().filter(Move::surges).toList();
        if (surging.isEmpty()) {
            return new Chain(subject, moves, 1, grace);
        }
        // The next pods surge while the last ones stop, so only the last grace period adds to the waits.
        Replicas replicas = Replicas.of(surging.get(0).pod(), batch.cluster()).orElseThrow();
        int rounds = (surging.size() - 1) / SurgeRules.mostAtOnce(replicas) + 1;
        return new Chain(subject, moves, rounds, rounds * waitOf(surging.get(0), batch) + grace);
    }

    private static Optional<Replicas> setOf(Move move, Batch batch) {
        return move.pod().isStatefulSetMember() ? Replicas.of(move.pod(), batch.cluster()) : Optional.empty();
    }

    private static String describe(Chain chain) {
        return "%s of %s may take %s%s"
                .formatted(
                        Text.count(chain.moves().size(), "pod"),
                        chain.subject(),
                        Durations.format(Duration.ofSeconds(chain.seconds())),
                        chain.rounds() > 1 ? " in " + chain.rounds() + " turns" : "");
    }

    private static long graceOf(Move move, Batch batch) {
        return requireNonNullElse(
                batch.options().gracePeriodSeconds(), move.pod().spec().graceSeconds());
    }

    /** How long a surged pod is kept once its replacement is Ready. */
    private static long waitOf(Move move, Batch batch) {
        if (!move.surges()) {
            return 0;
        }
        Duration drain = batch.options().connectionDrain();
        return Replicas.of(move.pod(), batch.cluster())
                        .map(Replicas::minReadySeconds)
                        .orElse(0)
                + (drain.isZero() || !WithdrawalRules.isPossible(move.pod(), batch.cluster()) ? 0 : drain.toSeconds());
    }
}
