package dev.careen.cli.plan;

import dev.careen.util.InvalidInput;
import dev.careen.util.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

/** The nodes that a command is about. */
public final class NodeFlags {
    @Parameters(paramLabel = "NODE", arity = "0..*", description = "The nodes, as NAME or node/NAME.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "The nodes with these labels, in place of names.")
    private @Nullable String selector;

    boolean isEmpty() {
        return names.isEmpty() && selector == null;
    }

    /** The {@code nodes} or {@code labelSelector} of a request. */
    public ObjectNode fields() {
        InvalidInput.check(
                names.isEmpty() != (selector == null),
                "NODE",
                "name the nodes or give --selector, not both or neither");
        return selector != null
                ? Json.object().put("labelSelector", selector)
                : Json.object()
                        .set(
                                "nodes",
                                Json.tree(names.stream().map(NodeFlags::nameIn).toList()));
    }

    /** {@code kubectl get nodes -o name} prints the longer form. */
    public static String nameIn(String argument) {
        return argument.replaceFirst("^(nodes?|no)/", "");
    }
}
