package dev.careen.quota.model;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.careen.kube.meta.selector.Requirement;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.kube.model.compute.Container;
import dev.careen.kube.model.compute.Quantity;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What pods cost. */
public final class PodCharges {
    private static final Set<String> STANDARD = Set.of("cpu", "memory", "ephemeral-storage");
    private static final String REQUESTS = "requests.";
    private static final String LIMITS = "limits.";
    private static final Amounts STORED = Amounts.of("count/pods", Quantity.ONE);

    /** The keys that every container must set once a quota has them. */
    private static final List<String> DEMANDED =
            List.of("cpu", "limits.cpu", "limits.memory", "memory", "requests.cpu", "requests.memory");

    private PodCharges() {}

    public static boolean isKey(String key) {
        if (key.startsWith(LIMITS)) {
            return STANDARD.contains(key.substring(LIMITS.length()));
        }
        if (key.startsWith(REQUESTS)) {
            String resource = key.substring(REQUESTS.length());
            return hasBareKey(resource) || isExtended(resource);
        }
        return key.equals("pods") || STORED.has(key) || hasBareKey(key);
    }

    /** The charge of a running pod with this spec. */
    public static Charge of(PodSpec spec) {
        Map<String, Quantity> cost = new HashMap<>(STORED.byName());
        cost.put("pods", Quantity.ONE);
        spec.compute().requests().byName().forEach((resource, amount) -> {
            if (hasBareKey(resource)) {
                cost.put(resource, amount);
            }
            if (hasBareKey(resource) || isExtended(resource)) {
                cost.put(REQUESTS + resource, amount);
            }
        });
        spec.compute()
                .limits()
                .only(STANDARD::contains)
                .byName()
                .forEach((resource, amount) -> cost.put(LIMITS + resource, amount));
        return new Charge(new Amounts(cost), scope -> meets(spec, scope));
    }

    public static Charge of(Pod pod, Instant now) {
        return isCharged(pod, now) ? of(pod.spec()) : ofFinished(pod.spec());
    }

    /** The charges of many pods. Replicas share one instance of their spec, so each spec is priced only once. */
    public static List<Charge> ofAll(Collection<Pod> pods, Instant now) {
        List<Charge> charges = new ArrayList<>();
        pods.stream()
                .collect(
                        groupingBy(pod -> isCharged(pod, now), groupingBy(Pod::spec, IdentityHashMap::new, counting())))
                .forEach((charged, specs) -> specs.forEach(
                        (spec, count) -> charges.add((charged ? of(spec) : ofFinished(spec)).times(count))));
        return charges;
    }

    /** When a pod that is being deleted stops being charged, even if its node never confirms that it stopped. */
    public static Optional<Instant> release(Pod pod) {
        return Optional.ofNullable(pod.meta().deleted())
                .map(deleted -> deleted.plusSeconds(pod.meta().deletionGraceSeconds()));
    }

    /** The "must specify" rule: the keys of a quota that some containers leave unset, with those containers. */
    public static List<String> unspecified(ResourceQuota quota, PodSpec spec) {
        if (spec.compute().hasPodLevel()) {
            return List.of();
        }
        List<String> gaps = new ArrayList<>();
        for (String key : DEMANDED.stream().filter(quota.hard()::has).toList()) {
            String resource = key.substring(key.indexOf('.') + 1);
            List<String> silent = spec.compute()
                    .all()
                    .filter(each -> !(key.startsWith(LIMITS) ? each.limits() : each.requests()).has(resource))
                    .map(Container::name)
                    .sorted()
                    .toList();
            if (!silent.isEmpty()) {
                gaps.add(key + " for: " + String.join(",", silent));
            }
        }
        return gaps;
    }

    private static boolean isCharged(Pod pod, Instant now) {
        return !pod.isTerminal() && release(pod).filter(now::isAfter).isEmpty();
    }

    private static Charge ofFinished(PodSpec spec) {
        return new Charge(STORED, scope -> meets(spec, scope));
    }

    private static boolean meets(PodSpec spec, Requirement scope) {
        String rank = spec.priorityClassName();
        return switch (scope.key()) {
            case "Terminating" -> spec.hasDeadline();
            case "NotTerminating" -> !spec.hasDeadline();
            case "BestEffort" -> spec.compute().isBestEffort();
            case "NotBestEffort" -> !spec.compute().isBestEffort();
            case "PriorityClass" -> scope.matches(rank.isEmpty() ? Map.of() : Map.of(scope.key(), rank));
            case "CrossNamespacePodAffinity" -> spec.placement().crossNamespace();
            default -> false;
        };
    }

    private static boolean hasBareKey(String resource) {
        return STANDARD.contains(resource) || resource.startsWith("hugepages-");
    }

    private static boolean isExtended(String resource) {
        return resource.contains("/") && !resource.contains("kubernetes.io/");
    }
}
