package dev.careen.quota.check;

import dev.careen.quota.model.Charge;
import java.util.List;
import java.util.stream.Stream;

/**
 * A workload's way from the pods that it has to those that it wants.
 *
 * @param old the charges of each present pod
 * @param fresh the charges of one new pod
 * @param surge how many pods beyond {@code wanted} may exist meanwhile
 */
record WorkloadUpdate(Style style, List<List<Charge>> old, List<Charge> fresh, long wanted, long surge) {
    enum Style {
        /** The present pods stay. */
        SCALE,
        /** They all go before any new one comes. */
        RECREATE,
        /** They go as new ones come. */
        ROLL
    }

    /** How many pods it creates in all. */
    long created() {
        return style == Style.SCALE ? Math.max(0, wanted - old.size()) : wanted;
    }

    /** Usage is linear in the number of pods replaced, so its peak lies at the start of a roll or at the end. */
    List<List<Charge>> stages() {
        long extra = Math.min(surge, wanted);
        return switch (style) {
            case SCALE -> List.of(net(created(), 0));
            case RECREATE -> List.of(net(wanted, old.size()));
            case ROLL ->
                List.of(
                        net(Math.max(0, Math.min(wanted, wanted + extra - old.size())), 0),
                        net(wanted, Math.max(0, old.size() - extra)));
        };
    }

    /** What the next roll will take on top of the pods that are wanted, unless this is one. */
    List<Charge> nextSurge() {
        return style == Style.SCALE ? net(Math.min(surge, wanted), 0) : List.of();
    }

    private List<Charge> net(long added, long removed) {
        return Stream.concat(
                        fresh.stream().map(charge -> charge.times(added)),
                        old.stream().limit(removed).flatMap(List::stream).map(charge -> charge.times(-1)))
                .toList();
    }
}
