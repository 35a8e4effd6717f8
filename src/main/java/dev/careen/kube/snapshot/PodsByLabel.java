package dev.careen.kube.snapshot;

import static java.util.Comparator.comparing;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.selector.LabelKeys;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PodLabelIndexes;
import dev.careen.kube.model.service.Service;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds pods by selector, and selectors by pod, without a look at every pod of a namespace. */
public final class PodsByLabel {
    private static final Comparator<KubeObject> BY_NAME = comparing(KubeObject::name);

    private record Selecting(String namespace, List<Service> services) {}

    /** Replicas share one instance of their labels, and a plan asks about each replica several times. */
    private static final Table.Derivation<Service, Cache<Map<String, String>, Selecting>> SERVICES_BY_LABELS =
            services -> Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    private PodsByLabel() {}

    public static Stream<Pod> selected(Table<Pod> pods, String namespace, Selector selector) {
        return listSelected(pods, namespace, selector).stream();
    }

    public static List<Pod> listSelected(Table<Pod> pods, String namespace, Selector selector) {
        List<Pod> found = new ArrayList<>();
        for (String tag : LabelKeys.of(namespace, selector)) {
            for (List<Pod> alike : pods.groupsTagged(PodLabelIndexes.ALIKE, tag)) {
                if (selector.matches(alike.get(0).meta().labels())) {
                    found.addAll(alike);
                }
            }
        }
        return found;
    }

    /** Every running pod whose anti-affinity selects this one, and perhaps others. */
    public static List<Pod> mayAvoid(Table<Pod> pods, Pod pod) {
        return filedFor(pods, PodLabelIndexes.AVOIDING, pod);
    }

    /** Every running pod that wants or prefers this one near it or away from it, and perhaps others. */
    public static List<Pod> mayPull(Table<Pod> pods, Pod pod) {
        return filedFor(pods, PodLabelIndexes.PULLING, pod);
    }

    private static List<Pod> filedFor(Table<Pod> pods, Index<Pod> index, Pod pod) {
        List<Pod> found = filedFor(pods, index, pod.namespace(), pod.meta().labels());
        found.addAll(filedFor(pods, index, LabelKeys.ANY, pod.meta().labels()));
        return found;
    }

    /** The budgets that select a pod with these labels, by name. */
    public static List<PodDisruptionBudget> budgetsOver(
            Snapshot cluster, String namespace, Map<String, String> labels) {
        List<PodDisruptionBudget> found =
                filedFor(cluster.of(PodDisruptionBudget.KIND), PodDisruptionBudget.BY_LABEL, namespace, labels);
        found.removeIf(budget -> !budget.selector().matches(labels));
        found.sort(BY_NAME);
        return found;
    }

    /** The Services that select a pod with these labels, by name. */
    public static List<Service> servicesOver(Snapshot cluster, String namespace, Map<String, String> labels) {
        Table<Service> services = cluster.of(Service.KIND);
        if (services.size() == 0) {
            return List.of();
        }
        Cache<Map<String, String>, Selecting> known = services.derived(SERVICES_BY_LABELS);
        Selecting selecting = known.getIfPresent(labels);
        if (selecting == null || !selecting.namespace().equals(namespace)) {
            List<Service> found = filedFor(services, Service.BY_LABEL, namespace, labels);
            found.removeIf(service -> !service.selector().matches(labels));
            found.sort(BY_NAME);
            selecting = new Selecting(namespace, List.copyOf(found));
            known.put(labels, selecting);
        }
        return selecting.services();
    }

    private static <T extends KubeObject> List<T> filedFor(
            Table<T> table, Index<T> index, String namespace, Map<String, String> labels) {
        List<T> found = new ArrayList<>();
        for (String key : LabelKeys.matching(namespace, labels)) {
            found.addAll(table.by(index, key));
        }
        return found;
    }
}
