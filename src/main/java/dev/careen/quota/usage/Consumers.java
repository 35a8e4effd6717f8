package dev.careen.quota.usage;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;

import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.OwnerReference;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.compute.Quantity;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.workload.Workload;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.quota.model.ResourceQuota;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Who uses the most of a quota: pods, Services and claims, each under the workload that owns it. */
public final class Consumers {
    private static final int SHOWN = 10;
    private static final int SHOWN_FOR_EACH_LIMIT = 4;
    private static final List<CountedKind<?>> NAMED =
            List.of(CountedKind.PODS, CountedKind.SERVICES, CountedKind.CLAIMS);

    @Schema(name = "QuotaConsumer")
    public record Entry(String kind, String name, Map<String, Quantity> used) {}

    private record Ranked(Ref who, Amounts used, double largestPart, double allParts) {}

    private final UsageCount count;
    private final Predicate<Resource> visible;

    /** Objects of a kind that is not {@code visible} are left out. */
    public Consumers(UsageCount count, Predicate<Resource> visible) {
        this.count = count;
        this.visible = visible;
    }

    /** The largest first, by the greatest part that each takes of any one limit. Each limit's own largest are among them. */
    public List<Entry> of(ResourceQuota quota) {
        Map<Ref, Amounts> shares = new HashMap<>();
        for (CountedKind<?> source : count.sources().ofAll(quota.hard().byName().keySet())) {
            if (NAMED.contains(source) && visible.test(source.kind().resource())) {
                addShares(source, quota, shares);
            }
        }
        List<Ranked> ranked = new ArrayList<>();
        shares.forEach((who, share) -> {
            Amounts used = share.positive();
            var parts = used.byName().keySet().stream()
                    .mapToDouble(key -> part(used.get(key), quota.hard().get(key)))
                    .summaryStatistics();
            if (!used.isEmpty()) {
                ranked.add(new Ranked(who, used, parts.getMax(), parts.getSum()));
            }
        });
        List<Ranked> inOrder = ranked.stream()
                .sorted(comparingDouble(Ranked::largestPart)
                        .thenComparingDouble(Ranked::allParts)
                        .reversed()
                        .thenComparing(Ranked::who, comparing(Ref::name).thenComparing(Ref::kind)))
                .toList();
        Set<Ranked> shown = new HashSet<>(inOrder.subList(0, Math.min(SHOWN, inOrder.size())));
        for (String key : quota.hard().byName().keySet()) {
            inOrder.stream()
                    .filter(each -> each.used().byName().containsKey(key))
                    .sorted(comparing((Ranked each) -> each.used().get(key).value())
                            .reversed())
                    .limit(SHOWN_FOR_EACH_LIMIT)
                    .forEach(shown::add);
        }
        return inOrder.stream()
                .filter(shown::contains)
                .map(each -> new Entry(
                        each.who().kind(), each.who().name(), each.used().sorted()))
                .toList();
    }

    private <T extends KubeObject> void addShares(
            CountedKind<T> source, ResourceQuota quota, Map<Ref, Amounts> shares) {
        Collection<T> objects = count.cluster().of(source.kind()).in(quota.namespace());
        String kind = source.kind().resource().kind();
        objects.stream()
                .collect(groupingBy(object -> workloadOf(count.cluster(), object)
                        .map(owner -> new Ref(owner.kind(), object.namespace(), owner.name()))
                        .orElseGet(() -> Ref.of(kind, object))))
                .forEach((who, owned) ->
                        shares.merge(who, quota.share(source.prices().apply(owned, count.now())), Amounts::plus));
    }

    /** The object's controller, or that one's: the Deployment of a ReplicaSet, the CronJob of a Job. */
    private static Optional<OwnerReference> workloadOf(Snapshot cluster, KubeObject object) {
        Optional<OwnerReference> direct = object instanceof Pod pod
                ? pod.owner()
                : Optional.ofNullable(object.meta().controller());
        return direct.map(owner -> Workload.kindOf(owner)
                .flatMap(kind -> cluster.of(kind).find(object.namespace(), owner.name()))
                .map(workload -> workload.meta().controller())
                .orElse(owner));
    }

    private static double part(Quantity used, Quantity hard) {
        return used.value().doubleValue() / Math.max(hard.value().doubleValue(), 1e-9);
    }
}
