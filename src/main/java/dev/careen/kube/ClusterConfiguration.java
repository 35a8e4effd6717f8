package dev.careen.kube;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.ClusterSettings;
import dev.careen.kube.client.Connection;
import dev.careen.kube.client.KubeApi;
import dev.careen.util.Durations;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationPropertiesBinding;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.convert.converter.Converter;

@Configuration(proxyBeanMethods = false)
class ClusterConfiguration {
    @Bean
    Clock clock() {
        return Clock.systemUTC();
    }

    @Bean
    Connection connection(ClusterSettings settings, MeterRegistry meters) {
        return Connection.open(settings, System.getenv(), meters);
    }

    /** The service's own account. A write made during a request uses the caller's instead. */
    @Bean
    KubeApi kubeApi(Connection connection) {
        return connection.asService();
    }

    @Bean
    HealthIndicator clusterViewHealthIndicator(ClusterView view) {
        return () -> (view.wasFilled() ? Health.up() : Health.down()).build();
    }

    /** Lets settings say {@code 1h30m}, as requests do, besides Spring's own forms. */
    @Bean
    @ConfigurationPropertiesBinding
    static Converter<String, Duration> durationSetting() {
        return new Converter<>() {
            @Override
            public Duration convert(String text) {
                return text.matches("-?\\d+d|-?[Pp].*|-.*|0")
                        ? DurationStyle.detectAndParse(text)
                        : Durations.parse(text);
            }
        };
    }
}
