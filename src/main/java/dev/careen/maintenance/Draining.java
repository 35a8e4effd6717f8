package dev.careen.maintenance;

import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.Selector;
import dev.careen.cluster.view.Snapshot;
import dev.careen.plan.Planner;
import dev.careen.plan.Scene;
import dev.careen.plan.Terms;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The nodes that any maintenance is draining, and so which pods are on their way out. */
record Draining(Map<String, Selector> podSelectors) {
    static Draining in(Snapshot cluster) {
        Map<String, Selector> selectors = new HashMap<>();
        for (Maintenance maintenance : cluster.of(Maintenance.KIND).all()) {
            Terms terms = maintenance.terms();
            if (terms != null) {
                maintenance.draining().forEach(node -> selectors.put(node, terms.podSelector()));
            }
        }
        return new Draining(selectors);
    }

    Set<String> nodes() {
        return podSelectors.keySet();
    }

    Scene scene(Planner planner, Terms terms) {
        Snapshot cluster = planner.cluster();
        return new Scene(
                cluster,
                planner.webhooks(),
                pod -> podSelectors.containsKey(pod.node())
                        && Scene.mustLeave(pod, podSelectors.get(pod.node()), cluster),
                terms.deleteAfter() == null,
                planner.now());
    }

    /** Of those that are held already. */
    Map<String, Hold> holds(Snapshot cluster) {
        Map<String, Hold> holds = new HashMap<>();
        nodes().forEach(name ->
                cluster.of(Node.KIND).find(name).flatMap(Hold::on).ifPresent(hold -> holds.put(name, hold)));
        return holds;
    }

    static Stream<Pod> podsLeft(String node, Terms terms, Snapshot cluster) {
        return cluster.of(Pod.KIND).by(Pod.BY_NODE, node).stream()
                .filter(pod -> Scene.mustLeave(pod, terms.podSelector(), cluster));
    }
}
