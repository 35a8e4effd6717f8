package dev.careen.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.sandbox.Fixture;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Result;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import dev.careen.sandbox.Support;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generates a Java client from openapi.yaml, and runs a user's program on it. */
@NeedsControlPlane
class GeneratedClientTest {
    /** The build copies it there. */
    private static final String GENERATOR = "target/tools/openapi-generator-cli.jar";

    private static final String CLASSPATH = System.getProperty("java.class.path");

    private static final String PROGRAM = """
            import java.util.List;
            import org.openapitools.client.ApiClient;
            import org.openapitools.client.api.*;
            import org.openapitools.client.model.*;

            public class Drain {
                public static void main(String[] arguments) throws Exception {
                    String node = arguments[2];
                    ApiClient client = new ApiClient();
                    client.updateBaseUri(arguments[0]);
                    client.setRequestInterceptor(request -> request.header("Authorization", "Bearer " + arguments[1]));
                    var maintenances = new MaintenancesApi(client);
                    var nodes = new NodesApi(client);

                    DrainSpec spec = new DrainSpec().nodes(List.of(node)).reason("firmware").maxUnavailable(new DrainSpecMaxUnavailable(1));
                    System.out.println(new PlansApi(client).createPlan(spec).getVerdict());

                    Maintenance drained = maintenances.createMaintenance(spec, "2m", false);
                    System.out.println(drained.getPhase() + " " + drained.getNodes().get(0).getPods().getGone());
                    System.out.println(nodes.getNode(node).getCordon().getReason());

                    System.out.println(maintenances.releaseNode(drained.getName(), node, false).getSpec().getReleased());
                }
            }
            """;

    @TempDir
    Path directory;

    @Test
    void drainsAndReleasesANode() throws IOException {
        RunningCareen careen = RunningCareen.shared();
        try (Fixture shop = Sandbox.shared().fixture("client")) {
            shop.nodes("a", "b");
            shop.deployment("web").on("a", "b").create();
            String node = shop.nodeName("a");
            generate();
            compile();

            String classpath = directory + File.pathSeparator + CLASSPATH;
            String said = java("-cp", classpath, "Drain", "http://127.0.0.1:" + careen.port(), Sandbox.ADMIN, node);

            assertThat(said.lines()).containsExactly("SAFE", "Drained 1", "firmware", "[" + node + "]");
            assertThat(shop.podsOn("a")).isEmpty();
            Support.waitFor("the node's return", () -> !shop.isCordoned("a"));
        }
    }

    private void generate() {
        java(
                "-jar",
                GENERATOR,
                "generate",
                "--input-spec=openapi.yaml",
                "--generator-name=java",
                "--library=native",
                "--additional-properties=useJakartaEe=true,openApiNullable=false",
                "--global-property=apiTests=false,modelTests=false,apiDocs=false,modelDocs=false",
                "--output=" + directory);
    }

    private void compile() throws IOException {
        Files.writeString(directory.resolve("Drain.java"), PROGRAM);
        try (Stream<Path> files = Files.walk(directory)) {
            String[] arguments = Stream.concat(
                            Stream.of("-proc:none", "-cp", CLASSPATH, "-d", directory.toString()),
                            files.map(Path::toString).filter(file -> file.endsWith(".java")))
                    .toArray(String[]::new);
            var errors = new ByteArrayOutputStream();
            int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments);
            assertThat(status).as(errors.toString(UTF_8)).isZero();
        }
    }

    private static String java(String... arguments) {
        String java = Support.jdkProgram("java");
        Stream<String> quickStart = Stream.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
        List<String> command = Stream.concat(quickStart, Stream.of(arguments)).toList();
        return Result.of(command, Map.of(), "").ok();
    }
}
