package dev.careen.quota.check;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.compute.Quantity;
import dev.careen.kube.model.pod.PodSpec;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.kube.model.pod.RuntimeClass;
import dev.careen.kube.snapshot.Table;
import dev.careen.quota.check.QuotaCheckResult.Code;
import dev.careen.quota.check.QuotaCheckResult.Reason;
import dev.careen.quota.manifest.Form;
import dev.careen.quota.manifest.Manifest;
import dev.careen.quota.model.Charge;
import dev.careen.quota.model.ExceededKey;
import dev.careen.quota.model.LimitRange;
import dev.careen.quota.model.PodCharges;
import dev.careen.quota.model.ResourceQuota;
import dev.careen.quota.usage.UsageCount;
import dev.careen.util.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Decides whether manifests fit, as admission would once their controllers had created everything. */
public final class QuotaEvaluator {
    private final TargetNamespace target;
    private final UsageCount count;
    private final List<Reason> reasons = new ArrayList<>();
    private final List<QuotaCheckResult.Line> lines = new ArrayList<>();
    private final List<String> warnings;

    private QuotaEvaluator(TargetNamespace target, UsageCount count, List<String> warnings) {
        this.target = target;
        this.count = count;
        this.warnings = new ArrayList<>(warnings);
    }

    public static QuotaCheckResult decide(
            List<Manifest> manifests,
            Collection<ResourceQuota> quotas,
            TargetNamespace target,
            UsageCount count,
            List<String> warnings) {
        var judge = new QuotaEvaluator(target, count, warnings);
        List<ManifestCost> demands = manifests.stream()
                .map(manifest -> ManifestCosts.of(manifest, target, count.sources()))
                .toList();
        demands.forEach(demand -> judge.admit(demand, quotas));
        quotas.forEach(quota -> judge.charge(quota, demands));
        return new QuotaCheckResult(judge.reasons.isEmpty(), judge.reasons, judge.lines, judge.warnings);
    }

    /** The rules that each object must meet by itself. */
    private void admit(ManifestCost demand, Collection<ResourceQuota> quotas) {
        Manifest manifest = demand.manifest();
        if (manifest.form() == Form.OTHER
                && manifest.spec().at("/template/spec").has("containers")) {
            warnings.add("The pods of %s are not counted: Careen does not know that kind.".formatted(manifest));
        }
        for (LimitRange range : target.cluster().of(LimitRange.KIND).in(target.namespace())) {
            List<String> violations = new ArrayList<>();
            demand.pod().ifPresent(pod -> violations.addAll(range.violations(pod.compute())));
            demand.claims().forEach(claim -> violations.addAll(range.violations(claim.storage())));
            refuse(Code.LIMIT_RANGE, range.ref(), manifest, "", violations);
        }
        demand.pod().ifPresent(pod -> admit(manifest, pod, quotas));
    }

    private void admit(Manifest manifest, PodSpec pod, Collection<ResourceQuota> quotas) {
        requireClass(PriorityClass.KIND, pod.priorityClassName(), manifest);
        requireClass(RuntimeClass.KIND, pod.runtimeClassName(), manifest);
        Charge charge = PodCharges.of(pod);
        for (ResourceQuota quota : quotas) {
            if (quota.covers(charge)) {
                refuse(Code.MUST_SPECIFY, quota.ref(), manifest, "must specify ", PodCharges.unspecified(quota, pod));
            }
        }
    }

    private void requireClass(Kind<?> kind, String name, Manifest manifest) {
        Table<?> classes = target.cluster().of(kind);
        if (!name.isEmpty() && classes.isKnown() && classes.find(name).isEmpty()) {
            var missing = new Ref(kind.resource().kind(), "", name);
            reasons.add(Reason.of(
                    Code.CLASS_MISSING, missing, "%s names %s, which does not exist.".formatted(manifest, missing)));
        }
    }

    private void refuse(Code code, Ref subject, Manifest manifest, String lead, List<String> faults) {
        if (!faults.isEmpty()) {
            String said = Text.oneLine(lead + String.join("; ", faults), 1000);
            reasons.add(Reason.of(code, subject, "%s refuses %s: %s.".formatted(subject, manifest, said)));
        }
    }

    private void charge(ResourceQuota quota, List<ManifestCost> demands) {
        Amounts counted = count.used(quota);
        // Admission goes by the recorded figure, and after the next recount by the counted one.
        Amounts used = counted.max(quota.recorded());
        Amounts growth = demands.stream().map(demand -> demand.growth(quota)).reduce(Amounts.NONE, Amounts::plus);
        growth.sorted().forEach((key, requested) -> {
            lines.add(new QuotaCheckResult.Line(
                    quota.name(), key, quota.hard().get(key), used.byName().get(key), requested));
            if (!quota.recorded().has(key) && (quota.enforced().has(key) || !counted.has(key))) {
                String message = "%s has no figure for %s in its status yet. Try again, or replenish the quota."
                        .formatted(quota.ref(), key);
                reasons.add(new Reason(Code.USAGE_UNKNOWN, quota.ref(), key, null, message));
            }
        });
        List<ExceededKey> shortfalls = ExceededKey.of(quota.hard(), used, growth);
        shortfalls.forEach(shortfall -> reasons.add(exceeded(quota, shortfall, counted, demands)));
        if (shortfalls.isEmpty()) {
            demands.forEach(demand -> foresee(quota, used.plus(growth), demand));
        }
    }

    private static Reason exceeded(
            ResourceQuota quota, ExceededKey shortfall, Amounts counted, List<ManifestCost> demands) {
        String key = shortfall.key();
        List<String> askers = demands.stream()
                .filter(demand -> demand.growth(quota).has(key))
                .map(demand -> demand.manifest().toString())
                .toList();
        Quantity real = counted.byName().getOrDefault(key, shortfall.used());
        String advice = real.equals(shortfall.used())
                ? "Ask for less, or raise the quota."
                : "Admission goes by that recorded figure, but only %s is in use: replenish the quota.".formatted(real);
        String message =
                "%s would be exceeded by %s: %s. %s".formatted(quota.ref(), Text.some(askers), shortfall, advice);
        return new Reason(Code.EXCEEDED, quota.ref(), key, shortfall.missing(), message);
    }

    private void foresee(ResourceQuota quota, Amounts usedThen, ManifestCost demand) {
        for (ExceededKey shortfall : ExceededKey.of(quota.hard(), usedThen, quota.share(demand.nextSurge()))) {
            warnings.add("The next rollout of %s will lack room to surge in %s: %s."
                    .formatted(demand.manifest(), quota.ref(), shortfall));
        }
    }
}
