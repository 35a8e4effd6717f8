package dev.careen.startup;

import static dev.careen.sandbox.Support.waitFor;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.Careen;
import dev.careen.sandbox.ForkedCareen;
import dev.careen.sandbox.Json;
import dev.careen.sandbox.Launch;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Result;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import dev.careen.sandbox.Support;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplicationAotProcessor;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.io.ByteArrayResource;

/** Generates the wiring as the Maven profile {@code image} does, and starts from it as the image does. */
@NeedsControlPlane
class ImageStartTest {
    private static final String SET_ASIDE = "The start takes longer";
    private static final String USE_WIRING = "-Dspring.aot.enabled=true";
    private static final String QUICK_COMPILER = "-XX:TieredStopAtLevel=1";

    private static String classPath = System.getProperty("java.class.path");
    private static Sandbox sandbox;

    @BeforeAll
    static void generate(@TempDir Path directory) throws IOException {
        String out = directory.toString();
        java(SpringApplicationAotProcessor.class.getName(), Careen.class.getName(), out, out, out, "dev", "careen");
        classPath = out + File.pathSeparator + classPath;
        try (Stream<Path> files = Files.walk(directory)) {
            String[] arguments = Stream.concat(
                            Stream.of("-proc:none", "-cp", classPath),
                            files.map(Path::toString).filter(file -> file.endsWith(".java")))
                    .toArray(String[]::new);
            assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments))
                    .isZero();
        }
        sandbox = Sandbox.options().apiServerOnly().start();
    }

    @AfterAll
    static void stop() {
        if (sandbox != null) {
            sandbox.close();
        }
    }

    @Test
    void theSettingsStillTurnFeaturesOnAndOff() {
        sandbox.createNamespace("shop");
        try (ForkedCareen careen = image().with(
                        "--careen.service-accounts.enabled=true",
                        "--careen.service-accounts.names=deployer",
                        "--careen.maintenance.enabled=false")
                .fork()) {
            waitFor("the account", () -> sandbox.kube().exists("/api/v1/namespaces/shop/serviceaccounts/deployer"));

            assertThat(careen.metrics()).doesNotContain("careen_nodes_blocked");
            assertThat(careen.log()).doesNotContain(SET_ASIDE);
        }
    }

    @Test
    void itAsksForATokenAndServesItsPages() {
        try (ForkedCareen careen = image().fork()) {
            assertThat(List.of("nodes", "/actuator/prometheus"))
                    .allSatisfy(path -> assertThat(careen.request("GET", path)
                                    .anonymous()
                                    .send()
                                    .status())
                            .isEqualTo(401));
            assertThat(List.of("nodes", "/actuator/prometheus", "/", "/v3/api-docs", "/swagger-ui/index.html"))
                    .allSatisfy(path -> assertThat(careen.get(path).status()).isEqualTo(200));
        }
    }

    @Test
    void aSettingThatSpringsConditionsReadTakesEffect() throws IOException {
        int port = Support.freePort();
        try (ForkedCareen careen = image().with(
                        "--management.server.port=" + port, "--management.server.address=127.0.0.1")
                .unready()
                .fork()) {
            waitFor("the start", () -> careen.log().contains("Careen listens"));

            assertThat(URI.create("http://127.0.0.1:" + port + "/actuator/health/liveness")
                            .toURL()
                            .openStream())
                    .asString(UTF_8)
                    .contains("UP");
            assertThat(careen.log()).contains(SET_ASIDE + ", because management.server.");
        }
    }

    @Test
    void anUnknownSettingStillStopsTheStart() {
        try (ForkedCareen careen =
                image().with("--careen.poller.intervall=1s").unready().fork()) {
            assertThat(careen.awaitExit()).isEqualTo(1);
            assertThat(careen.log()).contains("unknown setting careen.poller.intervall");
        }
    }

    @Test
    void noOptionOfTheChartSetsTheWiringAside() throws IOException {
        String configMap = sandbox.helm(
                        "template",
                        "careen",
                        "helm/careen",
                        "--show-only=templates/configmap.yaml",
                        "--values=src/test/resources/sandbox/every-option.yaml")
                .ok();
        String settings = Json.object(configMap).at("/data/application.yaml").asString();
        var sources = new MutablePropertySources();
        new YamlPropertySourceLoader()
                .load("chart", new ByteArrayResource(settings.getBytes(UTF_8)))
                .forEach(sources::addLast);

        assertThat(settings).contains("server.ssl.bundle", "server.forward-headers-strategy");
        assertThat(GeneratedWiring.settingAgainst(sources)).isEmpty();
    }

    @Test
    void theTrainingRunGetsReadyAndEnds() {
        assertThat(java(USE_WIRING, "dev.careen.TrainingRun"))
                .contains("Careen listens")
                .doesNotContain(SET_ASIDE);
    }

    private static Launch image() {
        return RunningCareen.on(sandbox).jvmOptions(QUICK_COMPILER, USE_WIRING, "-cp", classPath);
    }

    private static String java(String... arguments) {
        List<String> command = Stream.concat(
                        Stream.of(Support.jdkProgram("java"), QUICK_COMPILER, "-cp", classPath), Stream.of(arguments))
                .toList();
        return Result.of(command, Map.of(), "").ok();
    }
}
