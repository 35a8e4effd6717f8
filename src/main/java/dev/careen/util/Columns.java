package dev.careen.util;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Lays out a table for the terminal. */
public final class Columns {
    private Columns() {}

    /** A line for each row. The rows are of equal length, and control characters in a cell become spaces. */
    public static List<String> aligned(List<List<String>> rows) {
        List<List<String>> cells = rows.stream()
                .map(row -> row.stream().map(Text::oneLine).toList())
                .toList();
        int[] widths = new int[cells.isEmpty() ? 0 : cells.get(0).size()];
        cells.forEach(row ->
                Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length())));
        return cells.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(i ->
                                row.get(i) + " ".repeat(widths[i] - row.get(i).length()))
                        .collect(joining("  "))
                        .stripTrailing())
                .toList();
    }
}
