package dev.careen.cli.export;

import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.workload.PodDisruptionBudget;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import dev.careen.util.Text;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A cluster as some files show it.
 *
 * @param doubts the signs that the files are partial or contradict themselves, each as a sentence
 * @param summary what was read, for the user to compare with what they expected
 */
public record Export(Snapshot cluster, Instant time, List<String> doubts, String summary) {
    /** The field of a List in which {@code careen snapshot} records what it listed, and when. */
    public static final String HEADER = "careenSnapshot";

    /**
     * Each path is a file or a folder, and a dash is standard input.
     *
     * @param extensions custom resources, which are taken not to be installed unless the files mention them
     */
    public static Export read(List<Path> paths, List<Kind<?>> kinds, List<Kind<?>> extensions) {
        var objects = new ExportedObjects();
        var files = new ExportFiles(
                new KindNames(Stream.concat(kinds.stream(), extensions.stream()).toList()), objects);
        files.read(paths);
        List<String> doubts = new ArrayList<>(files.doubts());
        Snapshot cluster = Snapshot.NOTHING;
        List<Table<?>> tables =
                Stream.concat(kinds.stream(), extensions.stream().filter(objects::mentions)).toList().parallelStream()
                        .<Table<?>>map(objects::table)
                        .toList();
        for (Table<?> table : tables) {
            cluster = cluster.with(table);
        }
        objects.manifests().refuseAny(cluster);
        doubts.addAll(objects.doubts());
        if (!files.areSnapshots()) {
            doubts.addAll(Contradictions.in(cluster, objects));
            cluster = ControllerResults.addedTo(cluster, budget -> objects.jsonOf(PodDisruptionBudget.KIND, budget));
        }
        return new Export(cluster, objects.time(), doubts, summary(cluster, files.passedOver()));
    }

    /** By API group and kind, since an export may be of another version. */
    public static String idOf(Resource resource) {
        return KindNames.idOf(resource.apiVersion(), resource.kind());
    }

    private static String summary(Snapshot cluster, int passedOver) {
        Table<Pod> pods = cluster.of(Pod.KIND);
        List<String> namespaces =
                pods.all().stream().map(Pod::namespace).distinct().toList();
        return Text.oneLine("Read %s and %s in %s%s.%s"
                .formatted(
                        Text.count(cluster.of(Node.KIND).size(), "node"),
                        Text.count(pods.size(), "pod"),
                        Text.count(namespaces.size(), "namespace"),
                        namespaces.isEmpty() ? "" : " (" + Text.some(namespaces) + ")",
                        passedOver == 0
                                ? ""
                                : " Passed over " + Text.count(passedOver, "file") + " with nothing to plan with."));
    }
}
