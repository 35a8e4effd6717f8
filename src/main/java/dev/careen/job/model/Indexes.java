package dev.careen.job.model;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import org.pcollections.TreePMap;

/**
 * A set of completion indexes, written as in {@code 0,2-4}.
 *
 * @param runs the last index of each run, by its first
 */
public record Indexes(TreePMap<Integer, Integer> runs) {
    public static final Indexes NONE = new Indexes(TreePMap.empty());

    /** Reads what the API server has validated. */
    public static Indexes parse(String text) {
        Indexes indexes = NONE;
        for (String run : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            String[] ends = run.split("-", -1);
            indexes = indexes.append(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]));
        }
        return indexes;
    }

    public boolean contains(int index) {
        return firstMissingFrom(index) != index;
    }

    public int firstMissingFrom(int index) {
        Map.Entry<Integer, Integer> run = runs.floorEntry(index);
        return run != null && run.getValue() >= index ? run.getValue() + 1 : index;
    }

    public Indexes plus(int index) {
        return contains(index)
                ? this
                : new Indexes(runs.minus(index + 1)).append(index, runs.getOrDefault(index + 1, index));
    }

    public Indexes below(int limit) {
        TreePMap<Integer, Integer> kept = runs.headMap(limit);
        Map.Entry<Integer, Integer> last = runs.lowerEntry(limit);
        return new Indexes(last == null ? kept : kept.plus(last.getKey(), Math.min(last.getValue(), limit - 1)));
    }

    public int size() {
        return runs.entrySet().stream()
                .mapToInt(run -> run.getValue() - run.getKey() + 1)
                .sum();
    }

    /** How many indexes are in both. */
    int sharedWith(Indexes other) {
        return runs.entrySet().stream()
                .mapToInt(run -> other.below(run.getValue() + 1).size()
                        - other.below(run.getKey()).size())
                .sum();
    }

    /** Adds a run, joined to one that ends just before it. */
    private Indexes append(int first, int last) {
        Map.Entry<Integer, Integer> before = runs.lowerEntry(first);
        return new Indexes(runs.plus(before != null && before.getValue() == first - 1 ? before.getKey() : first, last));
    }

    /** A run of two is written {@code 0,1}, as the built-in controller does. */
    @Override
    public String toString() {
        return runs.entrySet().stream()
                .map(run -> switch (run.getValue() - run.getKey()) {
                    case 0 -> run.getKey().toString();
                    case 1 -> run.getKey() + "," + run.getValue();
                    default -> run.getKey() + "-" + run.getValue();
                })
                .collect(joining(","));
    }
}
