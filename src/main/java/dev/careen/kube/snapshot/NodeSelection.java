package dev.careen.kube.snapshot;

import static java.util.Objects.requireNonNull;

import dev.careen.kube.meta.Names;
import dev.careen.kube.meta.selector.Selector;
import dev.careen.kube.model.node.Node;
import dev.careen.util.InvalidInput;
import dev.careen.util.NotFound;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes that a request means: by name or by label, and never all of them by accident. */
public record NodeSelection(List<String> names, String labelSelector, Selector selector) {
    public static final int MOST_NAMES = 5000;
    public static final int LONGEST_REASON = 1024;

    public static NodeSelection of(@Nullable List<@Nullable String> nodes, @Nullable String labelSelector) {
        InvalidInput.check(
                (nodes == null) != (labelSelector == null), "nodes", "give exactly one of nodes and labelSelector");
        if (nodes == null) {
            String text = requireNonNull(labelSelector);
            InvalidInput.check(!text.isBlank(), "labelSelector", "is empty, which would select every node");
            return new NodeSelection(List.of(), text, InvalidInput.parse("labelSelector", text, Selector::parse));
        }
        InvalidInput.check(
                !nodes.isEmpty() && nodes.size() <= MOST_NAMES, "nodes", "must name 1 to " + MOST_NAMES + " nodes");
        for (int i = 0; i < nodes.size(); i++) {
            String name = nodes.get(i);
            InvalidInput.check(name != null && Names.isSubdomain(name), "nodes[" + i + "]", "is not a node's name");
        }
        return new NodeSelection(nodes.stream().distinct().toList(), "", Selector.NOTHING);
    }

    /** A reason is stored on every node, so its size is bounded. */
    public static void checkReason(@Nullable String reason) {
        InvalidInput.check(
                reason == null || reason.codePointCount(0, reason.length()) <= LONGEST_REASON,
                "reason",
                "has at most " + LONGEST_REASON + " characters");
    }

    /** The selected nodes; 404 if one is missing, or if there are none. */
    public List<Node> among(Table<Node> nodes) {
        List<Node> found = names.isEmpty()
                ? nodes.all().stream()
                        .filter(node -> selector.matches(node.meta().labels()))
                        .toList()
                : names.stream().map(name -> named(name, nodes)).toList();
        if (found.isEmpty()) {
            throw new NotFound("labelSelector " + labelSelector + " matches no node.");
        }
        return found;
    }

    public static Node named(String name, Table<Node> nodes) {
        return nodes.find(name)
                .orElseThrow(() -> new NotFound("There is no node " + name + ". GET /api/v1/nodes lists them."));
    }
}
