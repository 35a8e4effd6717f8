package dev.careen.benchmark;

import static org.awaitility.Awaitility.await;

import dev.careen.sandbox.ForkedCareen;
import dev.careen.sandbox.Result;
import dev.careen.sandbox.RunningCareen;
import dev.careen.sandbox.Sandbox;
import dev.careen.sandbox.Support;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Starts the service as the chart would, and reads what it uses. */
final class ServiceProcess {
    private ServiceProcess() {}

    /** The compiler is the image's, and the collector is the one that Java picks in the chart's pod. */
    static ForkedCareen launch(Sandbox sandbox, String heap, String... settings) {
        return RunningCareen.on(sandbox)
                .with(settings)
                .jvmOptions("-Xmx" + heap, "-XX:+ExitOnOutOfMemoryError", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .fork();
    }

    static void awaitMetric(RunningCareen careen, String pattern) {
        await().pollInterval(Duration.ofMillis(100))
                .atMost(Duration.ofMinutes(10))
                .until(() -> careen.metrics(), Pattern.compile(pattern).asPredicate());
    }

    static double metric(RunningCareen careen, String name) {
        return careen.metrics()
                .lines()
                .filter(line -> line.startsWith(name + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
                .findFirst()
                .orElseThrow();
    }

    static double cpuSeconds(ForkedCareen careen) {
        return ProcessHandle.of(careen.pid())
                        .flatMap(process -> process.info().totalCpuDuration())
                        .orElseThrow()
                        .toMillis()
                / 1000.0;
    }

    static long liveMebibytes(ForkedCareen careen) {
        String jcmd = Support.jdkProgram("jcmd");
        String histogram = Result.of(List.of(jcmd, Long.toString(careen.pid()), "GC.class_histogram"), Map.of(), "")
                .ok()
                .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) >> 20;
    }
}
