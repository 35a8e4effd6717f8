package dev.careen.cli.source;

import dev.careen.util.InvalidInput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a plan gets its cluster from: the API server, or files. */
public final class SourceFlags {
    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            description =
                    "In place of a cluster: a snapshot, or the output of kubectl get -A -o yaml or json. May be repeated; - is standard input.")
    private List<Path> files = new ArrayList<>();

    @Mixin
    private ClusterFlags cluster;

    public ClusterReading read() {
        if (files.isEmpty()) {
            return ClusterReading.of(cluster.connect());
        }
        InvalidInput.check(!cluster.namesACluster(), "--filename", "cannot go with --kubeconfig or --context");
        return ClusterReading.of(ExportedCluster.read(files));
    }
}
