package dev.careen.startup;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;

class GeneratedWiringTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            careen.pod-gc.enabled,                                true,       kept
            CAREEN_MAINTENANCE_ENABLED,                           false,      kept
            logging.structured.format.console,                    ecs,        kept
            KUBERNETES_SERVICE_HOST,                              10.0.0.1,   kept
            server.port,                                          9090,       kept
            SERVER_ADDRESS,                                       0.0.0.0,    kept
            SPRING_CONFIG_ADDITIONAL_LOCATION,                    file:/etc/, kept
            spring.ssl.bundle.pem.server.keystore.certificate,    file:/crt,  kept
            server.forward-headers-strategy,                      native,     kept
            server.forward-headers-strategy,                      framework,  set aside
            management.server.port,                               9090,       set aside
            MANAGEMENT_ENDPOINTS_WEB_EXPOSURE_INCLUDE,            *,          set aside
            springdoc.swagger-ui.enabled,                         false,      set aside
            spring.threads.virtual.enabled,                       true,       set aside
            SPRING_PROFILES_ACTIVE,                               production, set aside
            SPRING_APPLICATION_JSON,                              {},         set aside
            server.portal,                                        1,          set aside
            """)
    void onlyASettingThatNoConditionReadsKeepsIt(String name, String value, String outcome) {
        var sources = new MutablePropertySources();
        sources.addLast(new MapPropertySource("given", Map.of(name, value)));

        assertThat(GeneratedWiring.settingAgainst(sources).orElse("none"))
                .isEqualTo(outcome.equals("kept") ? "none" : name);
    }
}
