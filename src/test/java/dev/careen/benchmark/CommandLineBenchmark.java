package dev.careen.benchmark;

import static dev.careen.benchmark.Figures.median;
import static dev.careen.benchmark.Figures.report;
import static dev.careen.benchmark.Figures.seconds;
import static dev.careen.sandbox.Support.waitFor;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.benchmark.cluster.StoredCluster;
import dev.careen.sandbox.NeedsControlPlane;
import dev.careen.sandbox.Result;
import dev.careen.sandbox.Sandbox;
import dev.careen.sandbox.Support;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged command line from a cold start, against the kubectl commands that people run today. */
@NeedsControlPlane
class CommandLineBenchmark {
    private static final Path JAR = Path.of("target/careen.jar").toAbsolutePath();
    private static final int RUNS = Integer.getInteger("runs", 3);

    @TempDir
    static Path home;

    @BeforeAll
    static void packThePlugin() {
        assertThat(JAR).as("run ./mvnw -Dquick -DskipTests package first").exists();
        Result.of(List.of("plugin/package"), Map.of("OUT", home.toString()), "").ok();
    }

    @Test
    void planOfOneNodeAmongFifty() {
        try (Sandbox sandbox = Sandbox.options().apiServerOnly().start()) {
            StoredCluster.build(sandbox, 50);
            compare(
                    sandbox,
                    "50 nodes",
                    "plan node-0",
                    "node-0",
                    "kubectl drain node-0 --ignore-daemonsets --dry-run=server");
        }
    }

    @Test
    void checkOfFiveHundredNodes() {
        try (Sandbox sandbox = Sandbox.options().apiServerOnly().start()) {
            StoredCluster.build(sandbox, 500);
            compare(sandbox, "500 nodes", "check", "500 nodes", "kubectl get pods -A -o json");

            Path snapshot = sandbox.directory().resolve("snapshot.json");
            Path export = sandbox.directory().resolve("export.yaml");
            double saved = time(sandbox, plugin("snapshot >" + snapshot), "");
            sandbox.shell("kubectl get nodes,pods,deploy,rs,sts,ds,pdb,svc,endpointslices,pv,pvc -A -o yaml >" + export)
                    .ok();
            report(
                    "500 nodes: snapshot %.1f s and %d MiB, check of it %.1f s, check of kubectl's %d MiB of YAML %.1f s, what-if of a zone %.1f s"
                            .formatted(
                                    saved,
                                    snapshot.toFile().length() >> 20,
                                    time(sandbox, plugin("check -f " + snapshot), "500 nodes"),
                                    export.toFile().length() >> 20,
                                    time(sandbox, plugin("check -f " + export), "500 nodes"),
                                    time(
                                            sandbox,
                                            plugin("what-if --lose -l topology.kubernetes.io/zone=zone-0"),
                                            "RECOVERED")));
        }
    }

    private static void compare(Sandbox sandbox, String cluster, String command, String proof, String kubectl) {
        String java = Support.jdkProgram("java");
        List<Double> plugin = new ArrayList<>();
        List<Double> jar = new ArrayList<>();
        List<Double> theirs = new ArrayList<>();
        // The API server was just restarted, and fills its caches on the first calls.
        time(sandbox, plugin(command), proof);
        waitFor(
                "the archive of classes",
                () -> sandbox.shell("ls " + home + "/careen/plugin/*.jsa").exitCode() == 0);
        for (int i = 0; i < RUNS; i++) {
            plugin.add(time(sandbox, plugin(command), proof));
            jar.add(time(sandbox, java + " -jar " + JAR + " " + command, proof));
            theirs.add(time(sandbox, kubectl + " >/dev/null", ""));
        }
        report("%s, median of %d: kubectl careen %s %.1f s, with java -jar %.1f s; %s %.1f s"
                .formatted(cluster, RUNS, command, median(plugin), median(jar), kubectl, median(theirs)));
    }

    private static String plugin(String command) {
        return "JAVA_HOME=%1$s XDG_CACHE_HOME=%2$s PATH=%2$s:$PATH kubectl careen %3$s"
                .formatted(System.getProperty("java.home"), home, command);
    }

    private static double time(Sandbox sandbox, String script, String proof) {
        return seconds(() -> {
            Result result = sandbox.shell(script);
            assertThat(result.exitCode()).as(result.err()).isIn(0, 3, 4);
            assertThat(result.out()).contains(proof);
        });
    }
}
