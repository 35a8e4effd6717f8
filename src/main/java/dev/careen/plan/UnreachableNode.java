package dev.careen.plan;

import java.util.stream.Stream;

/** An evicted pod is gone only when its kubelet says so. */
final class UnreachableNode implements Check {
    @Override
    public Stream<Finding> inspect(Batch batch) {
        return batch.nodes().stream()
                .filter(node -> node.readiness().equals("Unknown"))
                .filter(node -> batch.moves().stream()
                        .anyMatch(move -> move.pod().node().equals(node.name())
                                && !move.pod().isTerminal()))
                .map(
                        node -> Code.NODE_UNREACHABLE.about(
                                node,
                                node.ref(),
                                node.ref()
                                        + " is Ready=Unknown: its pods can be evicted, but no kubelet will confirm that they stopped.",
                                "Bring the kubelet back. If the machine is off, taint the node node.kubernetes.io/out-of-service."));
    }
}
