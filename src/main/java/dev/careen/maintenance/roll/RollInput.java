package dev.careen.maintenance.roll;

import dev.careen.kube.model.node.Node;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.maintenance.runbook.kind.RunbookSettings;
import dev.careen.plan.result.Wait;
import dev.careen.plan.spec.DrainOptions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What the rules of this package may look at.
 *
 * @param pause why no step may begin
 * @param confirmed whether the node and its pods were read live just before this pass
 * @param trouble by a node's or a Job's name, why the last call for it failed
 */
public record RollInput(
        Maintenance maintenance,
        DrainOptions options,
        Snapshot cluster,
        Optional<Wait> pause,
        Observations observed,
        Predicate<String> confirmed,
        Function<String, Optional<String>> trouble,
        RunbookSettings settings,
        Instant now) {

    Optional<Node> node(String name) {
        return cluster.of(Node.KIND).find(name);
    }

    /** The status has whole seconds, as Kubernetes' own times do. */
    Instant second() {
        return now.truncatedTo(ChronoUnit.SECONDS);
    }
}
