package dev.careen.maintenance;

import dev.careen.cluster.api.Batches;
import dev.careen.cluster.api.KubeApi;
import dev.careen.cluster.view.ClusterView;
import dev.careen.reconcile.Events;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** What the leader works with. */
@Component
record Workbench(
        KubeApi api,
        ClusterView view,
        Gate gate,
        Evictions evictions,
        Batches batches,
        Events events,
        DrainSettings settings,
        Clock clock) {}
