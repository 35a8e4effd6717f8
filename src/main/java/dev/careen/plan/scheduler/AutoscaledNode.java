package dev.careen.plan.scheduler;

import dev.careen.kube.meta.Condition;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.node.Taint;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.plan.rules.DrainContext;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A node that an autoscaler could add, in a cluster that has it: like one of its pool, with only the DaemonSets' pods. */
record AutoscaledNode(Node node, Snapshot cluster) {
    private static final String NAME = "(fresh)";
    private static final Pattern PASSING_TAINTS = Pattern.compile(
            "node\\.kubernetes\\.io/.*|careen\\.dev/.*|karpenter\\.sh/disrupted|.*(By|Of)ClusterAutoscaler");

    /** One for each different shape of node. */
    static Stream<AutoscaledNode> likeThose(Stream<Node> pool, Snapshot cluster) {
        Set<List<Object>> shapes = new HashSet<>();
        return pool.flatMap(model -> {
            Map<String, String> labels = new HashMap<>(model.meta().labels());
            labels.replaceAll((key, value) -> key.equals(Node.HOSTNAME) || value.equals(model.name()) ? NAME : value);
            List<Taint> taints = model.taints().stream()
                    .filter(taint -> !PASSING_TAINTS.matcher(taint.key()).matches())
                    .toList();
            return shapes.add(List.of(labels, taints, model.allocatable()))
                    ? Stream.of(like(model, labels, taints, cluster))
                    : Stream.empty();
        });
    }

    private static AutoscaledNode like(Node model, Map<String, String> labels, List<Taint> taints, Snapshot cluster) {
        var ready = Map.of("Ready", new Condition("True", "", ""));
        Node node = new Node(
                model.meta().withName(NAME).withLabels(labels),
                false,
                null,
                "",
                taints,
                model.allocatable(),
                ready,
                List.of(),
                List.of());
        Snapshot grown = cluster.with(Node.KIND, node);
        for (Pod pod : cluster.of(Pod.KIND).by(Pod.BY_NODE, model.name())) {
            if (!DrainContext.mustLeave(pod, Selector.EVERYTHING, cluster)) {
                grown = grown.with(Pod.KIND, pod.renamed(pod.name() + NAME).on(NAME));
            }
        }
        return new AutoscaledNode(node, grown);
    }
}
