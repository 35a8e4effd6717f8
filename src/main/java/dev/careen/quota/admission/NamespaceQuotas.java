package dev.careen.quota.admission;

import static java.util.stream.Collectors.joining;

import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodSpec;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.quota.model.Charge;
import dev.careen.quota.model.ExceededKey;
import dev.careen.quota.model.LimitRange;
import dev.careen.quota.model.PodCharges;
import dev.careen.quota.model.ResourceQuota;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** What the pods of one namespace use of its quotas, for trying out which further pods would be admitted. */
public final class NamespaceQuotas {
    /** Why a ResourceQuota or a LimitRange would refuse a pod. The message does not repeat the subject. */
    public record Refusal(Ref subject, String message) {}

    private record Account(ResourceQuota quota, Amounts used) {
        Account plus(Charge charge) {
            return new Account(quota, used.plus(quota.share(charge)));
        }
    }

    private final List<Account> accounts;
    private final List<LimitRange> ranges;
    private final Instant now;

    private NamespaceQuotas(List<Account> accounts, List<LimitRange> ranges, Instant now) {
        this.accounts = accounts;
        this.ranges = ranges;
        this.now = now;
    }

    /** Usage is computed from the pods, not read from the quotas' status. A kind that is unknown refuses nothing. */
    public static NamespaceQuotas of(Snapshot cluster, String namespace, Instant now) {
        List<Account> accounts = cluster.of(ResourceQuota.KIND).in(namespace).stream()
                .map(quota -> new Account(quota, Amounts.NONE))
                .toList();
        var quotas = new NamespaceQuotas(
                accounts, List.copyOf(cluster.of(LimitRange.KIND).in(namespace)), now);
        if (!accounts.isEmpty()) {
            for (Charge charge : PodCharges.ofAll(cluster.of(Pod.KIND).in(namespace), now)) {
                quotas = quotas.plus(charge);
            }
        }
        return quotas;
    }

    /** The usage once this pod, which it counts, is gone. */
    public NamespaceQuotas without(Pod pod) {
        return accounts.isEmpty() ? this : plus(PodCharges.of(pod, now).times(-1));
    }

    /** The usage with one more pod, whose spec has been through {@link PodDefaults}. */
    public NamespaceQuotas with(PodSpec spec) {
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
            ResourceQuota quota = account.quota();
            List<String> gaps = quota.covers(charge) ? PodCharges.unspecified(quota, spec) : List.of();
            List<ExceededKey> shortfalls = ExceededKey.of(quota.hard(), account.used(), quota.share(charge));
            if (!gaps.isEmpty()) {
                refusals.add(new Refusal(quota.ref(), "must specify " + String.join("; ", gaps)));
            } else if (!shortfalls.isEmpty()) {
                String figures = shortfalls.stream().map(ExceededKey::toString).collect(joining("; "));
                refusals.add(new Refusal(quota.ref(), "exceeded quota: " + figures));
            }
        }
        return refusals;
    }

    private NamespaceQuotas plus(Charge charge) {
        return new NamespaceQuotas(
                accounts.stream().map(account -> account.plus(charge)).toList(), ranges, now);
    }
}
