package dev.careen.quota;

import static java.util.stream.Collectors.joining;

import dev.careen.cluster.model.Amounts;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.PodSpec;
import dev.careen.cluster.model.Ref;
import dev.careen.cluster.view.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** What the pods of one namespace use of its quotas, for trying out which further pods would be admitted. */
public final class PodLedger {
    /** Why a ResourceQuota or a LimitRange would refuse a pod. The message does not repeat the subject. */
    public record Refusal(Ref subject, String message) {}

    private record Account(Quota quota, Amounts used) {
        Account plus(Charge charge) {
            return new Account(quota, used.plus(quota.share(charge)));
        }
    }

    private final List<Account> accounts;
    private final List<LimitRange> ranges;
    private final Instant now;

    private PodLedger(List<Account> accounts, List<LimitRange> ranges, Instant now) {
        this.accounts = accounts;
        this.ranges = ranges;
        this.now = now;
    }

    /** Usage is computed from the pods, not read from the quotas' status. A kind that is unknown refuses nothing. */
    public static PodLedger of(Snapshot cluster, String namespace, Instant now) {
        List<Account> accounts = cluster.of(Quota.KIND).in(namespace).stream()
                .map(quota -> new Account(quota, Amounts.NONE))
                .toList();
        var ledger =
                new PodLedger(accounts, List.copyOf(cluster.of(LimitRange.KIND).in(namespace)), now);
        if (!accounts.isEmpty()) {
            for (Charge charge : PodCharges.ofAll(cluster.of(Pod.KIND).in(namespace), now)) {
                ledger = ledger.plus(charge);
            }
        }
        return ledger;
    }

    /** The ledger once this pod, which it counts, is gone. */
    public PodLedger without(Pod pod) {
        return accounts.isEmpty() ? this : plus(PodCharges.of(pod, now).times(-1));
    }

    /** The ledger with one more pod, whose spec has been through {@link PodDefaults}. */
    public PodLedger with(PodSpec spec) {
        return accounts.isEmpty() ? this : plus(PodCharges.of(spec));
    }

    /** What would refuse one more pod, whose spec has been through {@link PodDefaults}; at most one for a subject. */
    public List<Refusal> refusals(PodSpec spec) {
        List<Refusal> refusals = new ArrayList<>();
        for (LimitRange range : ranges) {
            List<String> violations = range.violations(spec.compute());
            if (!violations.isEmpty()) {
                refusals.add(new Refusal(range.ref(), String.join("; ", violations)));
            }
        }
        if (accounts.isEmpty()) {
            return refusals;
        }
        Charge charge = PodCharges.of(spec);
        for (Account account : accounts) {
            Quota quota = account.quota();
            List<String> gaps = quota.covers(charge) ? PodCharges.unspecified(quota, spec) : List.of();
            List<Shortfall> shortfalls = Shortfall.of(quota.hard(), account.used(), quota.share(charge));
            if (!gaps.isEmpty()) {
                refusals.add(new Refusal(quota.ref(), "must specify " + String.join("; ", gaps)));
            } else if (!shortfalls.isEmpty()) {
                String figures = shortfalls.stream().map(Shortfall::toString).collect(joining("; "));
                refusals.add(new Refusal(quota.ref(), "exceeded quota: " + figures));
            }
        }
        return refusals;
    }

    private PodLedger plus(Charge charge) {
        return new PodLedger(
                accounts.stream().map(account -> account.plus(charge)).toList(), ranges, now);
    }
}
