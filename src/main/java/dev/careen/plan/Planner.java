package dev.careen.plan;

import dev.careen.admission.Webhooks;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Selector;
import dev.careen.cluster.view.Snapshot;
import dev.careen.quota.PodLedger;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Plans drains against one snapshot. It calls nothing and changes nothing, and serves one thread. */
public final class Planner {
    private final Snapshot cluster;
    private final Webhooks webhooks;
    private final Selector autoscaled;
    private final Instant now;
    private final Map<String, PodLedger> ledgers = new HashMap<>();
    private final Rooms rooms = new Rooms();

    Planner(Snapshot cluster, Webhooks webhooks, Selector autoscaled, Instant now) {
        this.cluster = cluster;
        this.webhooks = webhooks;
        this.autoscaled = autoscaled;
        this.now = now;
    }

    /** A whole maintenance, each batch returning before the next. */
    public Plan plan(Terms terms) {
        return new Simulation(this, terms)
                .run(terms.rollout().batches(terms.selection().among(cluster.known(Node.KIND))));
    }

    /** These nodes, out together. */
    public Plan plan(Terms terms, List<Node> together) {
        return new Simulation(this, terms).run(List.of(together));
    }

    Plan planAlone(String node) {
        return plan(Terms.of(DrainSpec.ofNode(node)));
    }

    public Snapshot cluster() {
        return cluster;
    }

    public Webhooks webhooks() {
        return webhooks;
    }

    public Instant now() {
        return now;
    }

    Selector autoscaled() {
        return autoscaled;
    }

    Rooms rooms() {
        return rooms;
    }

    PodLedger ledger(String namespace) {
        return ledgers.computeIfAbsent(namespace, any -> PodLedger.of(cluster, namespace, now));
    }
}
