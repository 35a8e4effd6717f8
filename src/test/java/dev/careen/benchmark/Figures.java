package dev.careen.benchmark;

import static java.util.stream.Collectors.toMap;

import dev.careen.sandbox.RunningCareen;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes times, and keeps the results in {@code target/benchmark.txt}. */
final class Figures {
    private Figures() {}

    static double seconds(Runnable work) {
        long began = System.nanoTime();
        work.run();
        return (System.nanoTime() - began) / 1e9;
    }

    static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    static double medianSeconds(int runs, Runnable work) {
        return median(Stream.generate(() -> seconds(work)).limit(runs).toList());
    }

    static void report(String line) {
        try {
            Files.writeString(
                    Path.of("target/benchmark.txt"), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Careen's own count of its calls to the API server so far, by verb and resource. */
    static Map<String, Long> calls(RunningCareen careen) {
        return Pattern.compile("careen_api_requests_seconds_count\\{.*resource=\"(.*?)\",verb=\"(.*?)\"} (\\d+)")
                .matcher(careen.metrics())
                .results()
                .collect(toMap(
                        line -> line.group(2) + " " + line.group(1),
                        line -> Long.parseLong(line.group(3)),
                        Long::sum,
                        TreeMap::new));
    }

    static Map<String, Long> callsDuring(RunningCareen careen, Runnable work) {
        Map<String, Long> before = calls(careen);
        work.run();
        Map<String, Long> made = calls(careen);
        made.replaceAll((call, count) -> count - before.getOrDefault(call, 0L));
        made.values().removeIf(count -> count == 0);
        return made;
    }
}
