package dev.careen.kube.model.pod;

import dev.careen.kube.meta.Interned;
import dev.careen.kube.meta.selector.Requirement;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.node.NodeAffinity;
import dev.careen.kube.model.node.Taint;
import dev.careen.kube.model.node.Toleration;
import dev.careen.util.Json;
import dev.careen.util.SharedTrees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The rules on where a pod may run. All but its {@code preferences} are hard.
 *
 * @param crossNamespace whether any pod affinity term, even a preferred one, reaches beyond the pod's namespace
 * @param scheduler empty for the default one
 * @param unsimulated what else decides the place: scheduling gates and device claims
 */
public record SchedulingConstraints(
        Selector nodeSelector,
        NodeAffinity nodeAffinity,
        List<Toleration> tolerations,
        List<PodAffinityTerm> affinity,
        List<PodAffinityTerm> antiAffinity,
        List<TopologySpreadConstraint> spread,
        List<HostPort> hostPorts,
        boolean crossNamespace,
        String scheduler,
        List<String> unsimulated,
        Preferences preferences) {

    private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

    static SchedulingConstraints from(JsonNode spec) {
        JsonNode together = spec.path("affinity").path("podAffinity");
        JsonNode apart = spec.path("affinity").path("podAntiAffinity");
        List<PodAffinityTerm> affinity = Json.list(together.path(REQUIRED), PodAffinityTerm::from);
        List<PodAffinityTerm> antiAffinity = Json.list(apart.path(REQUIRED), PodAffinityTerm::from);
        Preferences preferences = Preferences.from(spec);
        List<PodAffinityTerm> terms = new ArrayList<>(affinity);
        terms.addAll(antiAffinity);
        preferences.pods().forEach(each -> terms.add(each.term()));
        String scheduler = Json.text(spec, "schedulerName");
        return Interned.once(new SchedulingConstraints(
                Selector.ofLabels(spec.path("nodeSelector")),
                NodeAffinity.from(spec.path("affinity").path("nodeAffinity").path(REQUIRED)),
                SharedTrees.once(spec.path("tolerations"), each -> Json.list(each, Toleration::from)),
                affinity,
                antiAffinity,
                TopologySpreadConstraint.allIn(spec.path("topologySpreadConstraints"), true),
                HostPort.allIn(spec),
                terms.stream().anyMatch(PodAffinityTerm::isCrossNamespace),
                scheduler.equals("default-scheduler") ? "" : scheduler,
                unsimulated(spec),
                preferences));
    }

    private static List<String> unsimulated(JsonNode spec) {
        List<String> found = new ArrayList<>();
        spec.path("schedulingGates").forEach(gate -> found.add("the scheduling gate " + Json.text(gate, "name")));
        spec.path("resourceClaims").forEach(claim -> found.add("the device claim " + Json.text(claim, "name")));
        return List.copyOf(found);
    }

    static List<Requirement> byLabelKeys(List<String> keys, String operator, Map<String, String> labels) {
        return keys.stream()
                .filter(labels::containsKey)
                .map(key -> new Requirement(key, operator, List.of(labels.getOrDefault(key, ""))))
                .toList();
    }

    /** Whether the default scheduler's filters alone decide its place. */
    public boolean isSimulated() {
        return scheduler.isEmpty() && unsimulated.isEmpty();
    }

    /** Whether its place depends on where other pods are, beyond the room that they take. */
    public boolean dependsOnPods() {
        return !affinity.isEmpty() || !antiAffinity.isEmpty() || !spread.isEmpty() || !hostPorts.isEmpty();
    }

    /** Whether a selector of its pod affinity, anti-affinity or spread matches a pod with these labels. */
    public boolean counts(Map<String, String> labels) {
        for (List<PodAffinityTerm> terms : List.of(affinity, antiAffinity)) {
            for (PodAffinityTerm term : terms) {
                if (term.pods().matches(labels)) {
                    return true;
                }
            }
        }
        for (TopologySpreadConstraint each : spread) {
            if (each.pods().matches(labels)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a pod with these labels has a say in how nodes are scored for it. */
    public boolean prefersBy(Map<String, String> labels) {
        return Stream.concat(
                        pullOnOthers().stream().map(each -> each.term().pods()),
                        preferences.spread().stream().map(TopologySpreadConstraint::pods))
                .anyMatch(selector -> selector.matches(labels));
    }

    /** Whether its anti-affinity keeps pods from single nodes only, and not from zones or other groups of nodes. */
    public boolean avoidsOnlyByNode() {
        for (PodAffinityTerm term : antiAffinity) {
            if (!term.topologyKey().equals(Node.HOSTNAME)) {
                return false;
            }
        }
        return true;
    }

    public boolean tolerates(Taint taint) {
        for (Toleration toleration : tolerations) {
            if (toleration.tolerates(taint)) {
                return true;
            }
        }
        return false;
    }

    public boolean wants(Node node) {
        return nodeSelector.matches(node.meta().labels()) && nodeAffinity.matches(node);
    }

    /** These rules with a runtime class's, as admission adds them. */
    public SchedulingConstraints and(RuntimeClass runtime) {
        return and(runtime.nodeSelector(), runtime.tolerations());
    }

    public SchedulingConstraints and(Selector moreLabels, List<Toleration> moreTolerations) {
        return new SchedulingConstraints(
                nodeSelector.and(moreLabels.requirements()),
                nodeAffinity,
                Stream.concat(tolerations.stream(), moreTolerations.stream()).toList(),
                affinity,
                antiAffinity,
                spread,
                hostPorts,
                crossNamespace,
                scheduler,
                unsimulated,
                preferences);
    }

    /** These rules, and one more thing that decides the place and is not simulated. */
    public SchedulingConstraints dependingOn(String cause) {
        return new SchedulingConstraints(
                nodeSelector,
                nodeAffinity,
                tolerations,
                affinity,
                antiAffinity,
                spread,
                hostPorts,
                crossNamespace,
                scheduler,
                Stream.concat(unsimulated.stream(), Stream.of(cause)).toList(),
                preferences);
    }

    /** The terms by which it draws other pods, or drives them off. The scheduler gives a required one the weight 1. */
    public List<Preferences.Weighted<PodAffinityTerm>> pullOnOthers() {
        return affinity.isEmpty()
                ? preferences.pods()
                : Stream.concat(
                                affinity.stream().map(term -> new Preferences.Weighted<>(1, term)),
                                preferences.pods().stream())
                        .toList();
    }
}
