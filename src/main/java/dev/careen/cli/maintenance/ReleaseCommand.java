package dev.careen.cli.maintenance;

import dev.careen.cli.io.CommandFailure;
import dev.careen.cli.io.Output;
import dev.careen.cli.plan.NodeFlags;
import dev.careen.cli.source.ClusterFlags;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.maintenance.web.MaintenanceInfo;
import dev.careen.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** As {@code POST /api/v1/maintenances/{name}/nodes/{node}/release}, for one node or several. */
@Command(
        name = "release",
        description =
                "Return nodes to service, which lets the next start. A queued node is skipped, and a draining one stopped.")
public final class ReleaseCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "NAME", description = "The maintenance.")
    private String name = "";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "NODE", description = "Its nodes.")
    private List<String> arguments = new ArrayList<>();

    @Mixin
    private DryRunFlag dryRun;

    @Mixin
    private ClusterFlags cluster;

    @Mixin
    private Output output;

    @Override
    public void run() {
        var client = new MaintenanceClient(cluster.connect());
        List<String> nodes = arguments.stream().map(NodeFlags::nameIn).toList();
        List<String> members = client.describe(client.named(name)).nodes().stream()
                .map(MaintenanceInfo.NodeState::name)
                .toList();
        for (String node : nodes) {
            if (!members.contains(node)) {
                throw new CommandFailure("node " + node + " is not part of maintenance " + name + ", which has "
                        + Text.some(members) + ".");
            }
        }
        Maintenance amended = client.amend(
                name,
                "released",
                latest -> Stream.concat(latest.released().stream().sorted(), nodes.stream())
                        .distinct()
                        .toList(),
                dryRun.isSet());
        Maintenance latest = dryRun.isSet()
                ? amended
                : new MaintenanceFollower(client, output)
                        .briefly(amended, each -> !each.hasPendingRelease())
                        .orElse(amended);
        if (!dryRun.isSet() && latest.hasPendingRelease()) {
            output.warn("the release is recorded, but Careen has yet to act on it. Check that it runs.");
        }
        MaintenanceInfo info = client.describe(latest);
        output.answer(info, () -> dryRun.isSet() ? "Dry run: nothing was touched.\n" : MaintenanceText.of(info));
    }
}
