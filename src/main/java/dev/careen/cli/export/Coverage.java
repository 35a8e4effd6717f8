package dev.careen.cli.export;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The namespaces in which an export holds every object of one kind. Files do not record whether they were made with
 * {@code -A}, so this goes by the lists that the objects came in.
 */
final class Coverage {
    /**
     * A list that holds, or would hold, the kind.
     *
     * @param namespaces those of its items, of whatever kind
     */
    private record Listing(Set<String> namespaces, List<String> namesInPath) {
        /** A list with the objects of one namespace may have been made without -A, whatever its file is called. */
        boolean whole() {
            return namespaces.isEmpty();
        }
    }

    private final List<Listing> lists = new ArrayList<>();
    private final Set<String> occupied = new HashSet<>();
    private boolean everywhere;

    void addObjectIn(String namespace) {
        occupied.add(namespace);
    }

    void addList(Set<String> namespaces, Path file) {
        everywhere |= namespaces.size() > 1;
        lists.add(new Listing(namespaces, KindNames.namesIn(file)));
    }

    void addEverywhere() {
        everywhere = true;
    }

    Stream<String> occupied() {
        return occupied.stream();
    }

    boolean isNowhere() {
        return !everywhere && lists.isEmpty() && occupied.isEmpty();
    }

    /** A support bundle has a list for each namespace, named in its path, and then an empty one speaks only for that. */
    boolean isEverywhere(Set<String> allNamespaces) {
        return everywhere
                || (!lists.isEmpty()
                        && lists.stream()
                                .allMatch(list -> list.whole()
                                        && list.namesInPath().stream().noneMatch(allNamespaces::contains)));
    }

    Set<String> among(Set<String> allNamespaces) {
        Set<String> covered = new HashSet<>(occupied);
        lists.forEach(list -> {
            covered.addAll(list.namespaces());
            list.namesInPath().stream().filter(allNamespaces::contains).limit(1).forEach(covered::add);
        });
        return covered;
    }
}
