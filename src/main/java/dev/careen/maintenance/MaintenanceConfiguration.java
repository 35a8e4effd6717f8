package dev.careen.maintenance;

import dev.careen.cluster.Json;
import dev.careen.cluster.api.Connection;
import dev.careen.cluster.api.KubeApi;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.model.Ref;
import dev.careen.cluster.view.ClusterView;
import dev.careen.cluster.view.Table;
import dev.careen.reconcile.Pace;
import dev.careen.reconcile.Poller;
import dev.careen.reconcile.PollerSettings;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class MaintenanceConfiguration {
    /** It backs no health check: a policy that cannot be read pauses drains, and leaves the service ready. */
    @Bean
    Poller<Policy> policyPoller(Connection connection, PollerSettings settings, MeterRegistry meters) {
        Ref source = new Ref("ConfigMap", connection.namespace(), Policy.NAME);
        KubeApi api = connection.asService().within(settings.timeout());
        Supplier<Policy> read = () -> Policy.parse(
                source,
                api.find(Resource.CONFIG_MAPS.in(source.namespace()).named(source.name()))
                        .map(json -> Json.stringMap(json.path("data")))
                        .orElse(Map.of()));
        return new Poller<>("policy", read, settings, Pace.REAL, meters);
    }

    @Bean
    MeterBinder maintenanceGauges(ClusterView view) {
        Function<ToIntFunction<Maintenance>, Number> sum = each -> {
            Table<Maintenance> all = view.snapshot().of(Maintenance.KIND);
            return all.isKnown() ? all.all().stream().mapToInt(each).sum() : Double.NaN;
        };
        return meters -> {
            for (Phase phase : Phase.values()) {
                Gauge.builder("careen.maintenances", () -> sum.apply(each -> each.phase() == phase ? 1 : 0))
                        .tag("phase", phase.name())
                        .register(meters);
            }
            for (NodePhase phase : NodePhase.values()) {
                Gauge.builder(
                                "careen.maintenance.nodes",
                                () -> sum.apply(each -> each.progress().count(phase)))
                        .tag("phase", phase.name())
                        .register(meters);
            }
        };
    }
}
