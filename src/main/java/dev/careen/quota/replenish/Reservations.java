package dev.careen.quota.replenish;

import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.compute.Quantity;
import dev.careen.quota.model.ResourceQuota;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * What admission has lately added to one quota's status. It charges an object before storing it, so for a moment the
 * status is rightly ahead of any count. Writing the count then would give the same room away twice.
 */
final class Reservations {
    /** How long an admitted object is given to appear in the view. */
    static final Duration HELD = Duration.ofSeconds(1);

    private record Rise(Amounts amounts, Instant until) {}

    private final Deque<Rise> rises = new ArrayDeque<>();
    private ResourceQuota last;
    private Amounts ownWrite = Amounts.NONE;

    Reservations(ResourceQuota first) {
        this.last = first;
    }

    /** Takes note of a version of the quota. Versions may come twice, or late. */
    synchronized void saw(ResourceQuota quota, Instant now) {
        rises.removeIf(rise -> !now.isBefore(rise.until()));
        if (quota.meta().version() <= last.meta().version()) {
            return;
        }
        Amounts rise = quota.recorded()
                .only(last.recorded()::has)
                .minus(last.recorded())
                .positive();
        if (!rise.isEmpty() && !quota.recorded().equals(ownWrite)) {
            rises.add(new Rise(rise, now.plus(HELD)));
        }
        ownWrite = Amounts.NONE;
        last = quota;
    }

    /** Announces a write of Careen's own, which reserves nothing. */
    synchronized void writing(Amounts used) {
        ownWrite = used;
    }

    /** The counted figures, but lowering none of the recorded ones by what was reserved just now. */
    synchronized Amounts kept(ResourceQuota quota, Amounts counted, Instant now) {
        saw(quota, now);
        Amounts reserved = rises.stream().map(Rise::amounts).reduce(Amounts.NONE, Amounts::plus);
        Map<String, Quantity> kept = new HashMap<>(counted.byName());
        kept.replaceAll((key, count) ->
                count.max(count.plus(reserved.get(key)).min(quota.recorded().get(key))));
        return new Amounts(kept);
    }
}
