package dev.careen.plan;

import dev.careen.cluster.model.Condition;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.Selector;
import dev.careen.cluster.model.Taint;
import dev.careen.cluster.view.Snapshot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A node that an autoscaler could add, in a cluster that has it: like one of its pool, with only the DaemonSets' pods. */
record FreshNode(Node node, Snapshot cluster) {
    private static final String NAME = "(fresh)";
    private static final Pattern PASSING_TAINTS = Pattern.compile(
            "node\\.kubernetes\\.io/.*|careen\\.dev/.*|karpenter\\.sh/disrupted|.*(By|Of)ClusterAutoscaler");

    /** One for each different shape of node. */
    static Stream<FreshNode> likeThose(Stream<Node> pool, Snapshot cluster) {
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

    private static FreshNode like(Node model, Map<String, String> labels, List<Taint> taints, Snapshot cluster) {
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
            if (!Scene.mustLeave(pod, Selector.EVERYTHING, cluster)) {
                grown = grown.with(Pod.KIND, pod.renamed(pod.name() + NAME).on(NAME));
            }
        }
        return new FreshNode(node, grown);
    }
}
