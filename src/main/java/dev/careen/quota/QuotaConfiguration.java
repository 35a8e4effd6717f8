package dev.careen.quota;

import dev.careen.cluster.api.KubeApi;
import dev.careen.cluster.model.Namespace;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.PriorityClass;
import dev.careen.cluster.model.RuntimeClass;
import dev.careen.cluster.model.Workload;
import dev.careen.cluster.view.ClusterView;
import dev.careen.reconcile.Leases;
import dev.careen.reconcile.Loops;
import java.time.Clock;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class QuotaConfiguration {
    QuotaConfiguration(
            QuotaSettings settings,
            ClusterView view,
            Counter counter,
            KubeApi api,
            Leases leases,
            Loops loops,
            Clock clock) {
        view.require(Quota.KIND, LimitRange.KIND, Pod.KIND, PriorityClass.KIND, RuntimeClass.KIND);
        view.require(Namespace.KIND, Node.KIND, Workload.REPLICA_SETS, Workload.JOBS);
        if (settings.replenish()) {
            new Replenisher(view, counter, api, leases.standFor(Leases.MAIN), clock).runIn(loops);
        }
    }
}
