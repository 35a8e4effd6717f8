package dev.careen.startup;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.aot.AotDetector;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.core.SpringProperties;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySources;

/**
 * Sets the image's generated wiring aside when it may not suit the settings. Spring Boot's conditions were decided
 * when it was generated, so a setting such as {@code management.server.port} would be ignored without a word.
 */
public final class GeneratedWiring implements ApplicationListener<ApplicationEnvironmentPreparedEvent> {
    private static final String BUILT_IN = "'class path resource [application.yaml]'";

    /** Both patterns are matched against {@code name=value}, where the name has only its letters and digits. */
    private static final Pattern OF_THE_FRAMEWORK = Pattern.compile("spring|server|management");

    /** What the image, the chart and Spring itself set. None of these changes the answer of a condition. */
    private static final Pattern HARMLESS = Pattern.compile(String.join(
            "|",
            "server(address|port)=",
            "serverssl",
            "serverforwardheadersstrategy=native$",
            "springsslbundle",
            "springconfigadditionallocation=",
            "springaotenabled=",
            "springapplication(pid|version)="));

    @Override
    public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
        if (AotDetector.useGeneratedArtifacts()) {
            settingAgainst(event.getEnvironment().getPropertySources()).ifPresent(setting -> {
                SpringProperties.setFlag(AotDetector.AOT_ENABLED, false);
                LoggerFactory.getLogger(GeneratedWiring.class)
                        .info("The start takes longer, because {} may change how Careen is put together", setting);
            });
        }
    }

    static Optional<String> settingAgainst(PropertySources sources) {
        return sources.stream()
                .filter(source -> !source.getName().contains(BUILT_IN))
                .flatMap(source -> source instanceof EnumerablePropertySource<?> listed
                        ? Arrays.stream(listed.getPropertyNames())
                                .filter(name -> mayChangeWiring(name, listed.getProperty(name)))
                        : Stream.empty())
                .findFirst();
    }

    private static boolean mayChangeWiring(String name, @Nullable Object value) {
        String setting = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "") + "=" + value;
        return OF_THE_FRAMEWORK.matcher(setting).lookingAt()
                && !HARMLESS.matcher(setting).lookingAt();
    }
}
