package dev.careen.quota;

import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.PriorityClass;
import dev.careen.cluster.model.RuntimeClass;
import dev.careen.cluster.view.ClusterView;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class QuotaConfiguration {
    QuotaConfiguration(ClusterView view) {
        view.require(Quota.KIND, LimitRange.KIND, Pod.KIND, PriorityClass.KIND, RuntimeClass.KIND);
    }
}
