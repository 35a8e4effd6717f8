package dev.careen.quota;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.model.namespace.Namespace;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.PriorityClass;
import dev.careen.kube.model.pod.RuntimeClass;
import dev.careen.kube.model.workload.Workload;
import dev.careen.quota.model.LimitRange;
import dev.careen.quota.model.ResourceQuota;
import dev.careen.quota.replenish.Replenisher;
import dev.careen.quota.usage.UsageTracker;
import dev.careen.reconcile.Leases;
import dev.careen.reconcile.Loops;
import java.time.Clock;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class QuotaConfiguration {
    QuotaConfiguration(
            QuotaSettings settings,
            ClusterView view,
            UsageTracker counter,
            KubeApi api,
            Leases leases,
            Loops loops,
            Clock clock) {
        view.require(ResourceQuota.KIND, LimitRange.KIND, Pod.KIND, PriorityClass.KIND, RuntimeClass.KIND);
        view.require(Namespace.KIND, Node.KIND, Workload.REPLICA_SETS, Workload.JOBS);
        if (settings.replenish()) {
            new Replenisher(view, counter, api, leases.electFor(Leases.MAIN), clock).runIn(loops);
        }
    }
}
