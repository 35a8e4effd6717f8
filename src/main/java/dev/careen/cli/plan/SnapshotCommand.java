package dev.careen.cli.plan;

import dev.careen.cli.io.Output;
import dev.careen.cli.source.ClusterFlags;
import dev.careen.cli.source.SnapshotWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Saves a cluster for {@code -f}, as for a bug report or a CI job without credentials. */
@Command(
        name = "snapshot",
        description = "Print what a plan needs, with no secret or environment value in it. JSON unless -o yaml.")
public final class SnapshotCommand implements Runnable {
    @Mixin
    private ClusterFlags cluster;

    @Mixin
    private Output output;

    @Override
    public void run() {
        SnapshotWriter.write(cluster.connect(), output);
    }
}
