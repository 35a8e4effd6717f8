package dev.careen.drain.handover;

import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.PdbEvaluation;
import dev.careen.drain.rules.Replacement;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.selector.Requirement;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.service.EndpointSlice;
import dev.careen.kube.model.service.LabelPolicy;
import dev.careen.kube.model.service.NetworkPolicy;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import dev.careen.kube.snapshot.PodsByLabel;
import dev.careen.kube.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How a surged pod leaves its Services before it is evicted. For each Service it loses one label that the Service
 * selects on. That must change nothing for any NetworkPolicy or {@link LabelPolicy}, whether the pod is its subject or its peer.
 */
public final class WithdrawalRules {
    private WithdrawalRules() {}

    /** The Services that select the pod, or did before it was withdrawn. */
    public static List<Service> servicesOf(Pod pod, Snapshot cluster) {
        List<Service> services =
                new ArrayList<>(PodsByLabel.servicesOver(cluster, pod.namespace(), DrainContext.labelsOf(pod)));
        services.removeIf(service -> service.type().equals("ExternalName"));
        return services;
    }

    public static boolean isPossible(Pod pod, Snapshot cluster) {
        return of(pod, cluster) instanceof Withdrawal.Possible;
    }

    public static Withdrawal of(Pod pod, Snapshot cluster) {
        List<Service> services = servicesOf(pod, cluster);
        if (!pod.isReady() || (services.isEmpty() && cluster.of(Service.KIND).isKnownIn(pod.namespace()))) {
            return new Withdrawal.Needless();
        }
        Optional<String> unseen = unseenKind(pod, cluster);
        if (unseen.isPresent()) {
            return new Withdrawal.Unknown(unseen.get());
        }
        Map<String, String> ofReplacement = Replacement.labelsFor(pod, cluster);
        Map<String, String> left = SurgeRules.whileSurging(pod).meta().labels();
        Map<String, String> removed = new TreeMap<>();
        for (Service service : services) {
            if (!service.selector().matches(ofReplacement)) {
                return new Withdrawal.Impossible(service.ref() + " would not select its replacement", null);
            }
            Optional<Ref> naming = labelPolicy(List.of(LabelPolicy.ofService(service.name())), cluster);
            if (naming.isPresent()) {
                return new Withdrawal.Impossible(
                        naming.get() + " applies to the endpoints of " + service.ref(), naming.get());
            }
            if (!service.selector().matches(left)) {
                continue;
            }
            Map<String, String> before = left;
            List<String> keys = service.selector().requirements().stream()
                    .map(Requirement::key)
                    .toList();
            Optional<String> free = keys.stream()
                    .filter(key ->
                            changedPolicy(pod, without(before, key), cluster).isEmpty())
                    .findFirst();
            if (free.isEmpty()) {
                Ref policy = changedPolicy(pod, without(before, keys.get(0)), cluster)
                        .orElseThrow();
                return new Withdrawal.Impossible(
                        policy + " may treat it differently without the label " + keys.get(0) + ", and " + service.ref()
                                + " selects on no label that can be spared",
                        policy);
            }
            removed.put(free.get(), before.getOrDefault(free.get(), ""));
            left = without(before, free.get());
        }
        return removed.isEmpty()
                ? new Withdrawal.Impossible("its Services select on the label " + Marks.TEMPLATE_HASH, null)
                : new Withdrawal.Possible(removed);
    }

    /** A Service whose EndpointSlices still send traffic to the pod. */
    public static Optional<Service> stillListedBy(Pod pod, Snapshot cluster) {
        return servicesOf(pod, cluster).stream()
                .filter(service ->
                        cluster
                                .of(EndpointSlice.KIND)
                                .by(EndpointSlice.BY_SERVICE, service.meta().key())
                                .stream()
                                .flatMap(slice -> slice.ready().stream())
                                .anyMatch(endpoint -> endpoint.pod().equals(pod.name())))
                .findFirst();
    }

    /** Whether the pod's budget, if it has one, lets it stop serving now. */
    public static boolean budgetAllows(Pod pod, Snapshot cluster) {
        List<PodDisruptionBudget> budgets = PdbEvaluation.budgetsOf(pod, cluster);
        return cluster.of(PodDisruptionBudget.KIND).isKnownIn(pod.namespace())
                && budgets.size() <= 1
                && budgets.stream()
                        .allMatch(budget ->
                                budget.disrupted().contains(pod.name()) || PdbEvaluation.allowsNow(budget, pod));
    }

    /** The budget that loses sight of the pod with these labels, and has not yet granted its disruption. */
    public static Optional<PodDisruptionBudget> budgetToCharge(Pod pod, Map<String, String> removed, Snapshot cluster) {
        Map<String, String> left = new HashMap<>(pod.meta().labels());
        left.keySet().removeAll(removed.keySet());
        return PdbEvaluation.budgetsOf(pod, cluster).stream()
                .filter(budget ->
                        !budget.selector().matches(left) && !budget.disrupted().contains(pod.name()))
                .findFirst();
    }

    /** Whether all that allowed a pod's withdrawal is still so. If not, the pod must serve again. */
    static boolean stillHolds(Pod pod, Snapshot cluster) {
        Map<String, String> labels = pod.meta().labels();
        return unseenKind(pod, cluster).isEmpty()
                && changedPolicy(pod, labels, cluster).isEmpty()
                && servicesOf(pod, cluster).stream()
                        .noneMatch(service -> service.selector().matches(labels))
                && budgetAllows(pod, cluster)
                && PodsByLabel.budgetsOver(cluster, pod.namespace(), DrainContext.labelsOf(pod)).stream()
                        .noneMatch(budget -> pod.isReady() && budget.currentHealthy() < budget.desiredHealthy());
    }

    /** A policy for which it matters that the pod has these labels in place of its original ones. */
    static Optional<Ref> changedPolicy(Pod pod, Map<String, String> labels, Snapshot cluster) {
        Map<String, String> original = DrainContext.labelsOf(pod);
        Map<String, String> namespace = DrainContext.namespaceLabels(pod.namespace(), cluster);
        List<String> removed = original.entrySet().stream()
                .filter(label -> !labels.containsKey(label.getKey()))
                .flatMap(label -> Stream.of(label.getKey(), label.getKey() + "=" + label.getValue()))
                .toList();
        return removed.stream()
                .flatMap(mention -> cluster.of(NetworkPolicy.KIND).by(NetworkPolicy.BY_MENTION, mention).stream())
                .filter(policy -> policy.selectorsIn(pod.namespace(), namespace)
                        .anyMatch(selector -> selector.matches(original) != selector.matches(labels)))
                .map(NetworkPolicy::ref)
                .findFirst()
                .or(() -> labelPolicy(removed, cluster));
    }

    private static Optional<Ref> labelPolicy(List<String> mentions, Snapshot cluster) {
        return LabelPolicy.KINDS.stream()
                .filter(cluster::has)
                .flatMap(kind -> mentions.stream()
                        .flatMap(mention -> cluster.of(kind).by(LabelPolicy.BY_MENTION, mention).stream()))
                .map(LabelPolicy::ref)
                .findFirst();
    }

    private static Optional<String> unseenKind(Pod pod, Snapshot cluster) {
        return Stream.<Kind<?>>concat(
                        Stream.of(
                                Service.KIND,
                                EndpointSlice.KIND,
                                NetworkPolicy.KIND,
                                Namespace.KIND,
                                PodDisruptionBudget.KIND),
                        LabelPolicy.KINDS.stream().filter(cluster::has))
                .filter(kind -> !cluster.of(kind).isKnownIn(pod.namespace()))
                .map(Kind::toString)
                .findFirst();
    }

    private static Map<String, String> without(Map<String, String> labels, String key) {
        Map<String, String> rest = new HashMap<>(labels);
        rest.remove(key);
        return rest;
    }
}
