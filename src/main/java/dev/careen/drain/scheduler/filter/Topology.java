package dev.careen.drain.scheduler.filter;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.careen.kube.model.node.Node;
import dev.careen.kube.snapshot.Table;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** How nodes are grouped: by the value of a label, and by the images that they have. */
public final class Topology {
    private static final Table.Derivation<Node, Map<String, Long>> NODES_BY_IMAGE = nodes -> nodes.all().stream()
            .flatMap(node -> node.images().keySet().stream())
            .collect(groupingBy(name -> name, counting()));

    private Topology() {}

    public static long nodesWithImage(Table<Node> nodes, String image) {
        return nodes.derived(NODES_BY_IMAGE).getOrDefault(image, 0L);
    }

    /** Nodes without the label are in no domain. */
    static Map<String, List<Node>> domains(Collection<Node> nodes, String key) {
        return nodes.stream()
                .filter(node -> node.meta().labels().containsKey(key))
                .collect(groupingBy(node -> domainOf(node, key)));
    }

    static String domainOf(Node node, String key) {
        return node.meta().labels().getOrDefault(key, "");
    }
}
