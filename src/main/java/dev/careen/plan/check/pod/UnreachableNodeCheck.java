package dev.careen.plan.check.pod;

import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.result.Finding;
import dev.careen.plan.result.FindingCode;
import java.util.stream.Stream;

/** An evicted pod is gone only when its kubelet says so. */
public final class UnreachableNodeCheck implements Check {
    @Override
    public Stream<Finding> inspect(Batch batch) {
        return batch.nodes().stream()
                .filter(node -> node.readiness().equals("Unknown"))
                .filter(node -> batch.moves().stream()
                        .anyMatch(move -> move.pod().node().equals(node.name())
                                && !move.pod().isTerminal()))
                .map(
                        node -> FindingCode.NODE_UNREACHABLE.about(
                                node,
                                node.ref(),
                                node.ref()
                                        + " is Ready=Unknown: its pods can be evicted, but no kubelet will confirm that they stopped.",
                                "Bring the kubelet back. If the machine is off, taint the node node.kubernetes.io/out-of-service."));
    }
}
