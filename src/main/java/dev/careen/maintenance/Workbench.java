package dev.careen.maintenance;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.maintenance.eviction.Evictions;
import dev.careen.maintenance.model.DrainSettings;
import dev.careen.reconcile.Events;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** What the leader works with. */
@Component
record Workbench(
        KubeApi api,
        ClusterView view,
        DrainPreconditions gate,
        Evictions evictions,
        ParallelCalls parallel,
        Events events,
        DrainSettings settings,
        Clock clock) {}
