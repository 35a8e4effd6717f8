package dev.careen.benchmark;

import static dev.careen.benchmark.Figures.median;
import static dev.careen.benchmark.Figures.report;
import static org.assertj.core.api.Assertions.assertThat;

import dev.careen.benchmark.cluster.ProductionCluster;
import dev.careen.sandbox.Result;
import dev.careen.sandbox.Support;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged jar on a saved cluster, against Python, which only parses the same file. It needs GNU time. */
class ExportBenchmark {
    private static final Path JAR = Path.of("target/careen.jar").toAbsolutePath();
    private static final int RUNS = Integer.getInteger("runs", 3);

    @ParameterizedTest
    @CsvSource({"500, 128m", "2000, 512m", "5000, 1280m"})
    void checkAndWhatIf(int nodes, String heap, @TempDir Path folder) {
        assertThat(JAR).as("run ./mvnw -Dquick -DskipTests package first").exists();
        Path file = ProductionCluster.save(nodes, folder.resolve("cluster.json"));
        double floor =
                median(Stream.generate(() -> parseWithPython(file)).limit(RUNS).toList());
        report("%d nodes in %d MiB of JSON, with a heap of %s, median of %d: Python parses it in %.1f s"
                .formatted(nodes, file.toFile().length() >> 20, heap, RUNS, floor));

        for (String command : List.of("check", "what-if --lose -l topology.kubernetes.io/zone=zone-0")) {
            List<Run> runs =
                    Stream.generate(() -> run(command, file, heap)).limit(RUNS).toList();
            double seconds = median(runs.stream().map(Run::seconds).toList());
            report("  %s: %.1f s, %.1f times that; %.1f s of CPU, %.0f MiB resident, %d lines"
                    .formatted(
                            command,
                            seconds,
                            seconds / floor,
                            median(runs.stream().map(Run::cpuSeconds).toList()),
                            median(runs.stream().map(Run::mebibytes).toList()),
                            runs.get(0).lines()));
        }
    }

    private static double parseWithPython(Path file) {
        String program = """
                import json, sys, time
                began = time.perf_counter()
                cluster = json.load(open(sys.argv[1], 'rb'))
                print(time.perf_counter() - began)
                """;
        return Double.parseDouble(Result.of(List.of("python3", "-c", program, file.toString()), Map.of(), "")
                .ok());
    }

    private record Run(double seconds, double cpuSeconds, double mebibytes, long lines) {}

    private static Run run(String command, Path file, String heap) {
        List<String> line = new ArrayList<>(List.of("time", "-q", "-f", "%e %U %S %M", Support.jdkProgram("java")));
        line.addAll(List.of("-Xmx" + heap, "-jar", JAR.toString()));
        line.addAll(List.of(command.split(" ")));
        line.addAll(List.of("-f", file.toString()));
        Result result = Result.of(line, Map.of(), "");
        assertThat(result.exitCode()).as(result.err()).isIn(0, 3, 4);
        double[] used = Stream.of(
                        result.err().lines().reduce("", (earlier, last) -> last).split(" "))
                .mapToDouble(Double::parseDouble)
                .toArray();
        return new Run(
                used[0], used[1] + used[2], used[3] / 1024, result.out().lines().count());
    }
}
