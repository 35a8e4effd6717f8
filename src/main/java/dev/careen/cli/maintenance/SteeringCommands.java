package dev.careen.cli.maintenance;

import dev.careen.cli.plan.NodeFlags;
import dev.careen.maintenance.model.SpecChanges;
import dev.careen.util.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The verbs that steer a maintenance, each as the route of its name, or as {@code PATCH} with {@code paused}. */
public final class SteeringCommands {
    private SteeringCommands() {}

    @Command(name = "pause", description = "Stop a maintenance from starting nodes, evicting pods and beginning steps.")
    public static final class Pause implements Runnable {
        @Mixin
        private SpecChange change;

        @Override
        public void run() {
            change.make(change.connect(), any -> Json.object().put("paused", true));
        }
    }

    @Command(name = "resume", description = "Let a paused maintenance go on.")
    public static final class Resume implements Runnable {
        @Mixin
        private SpecChange change;

        @Override
        public void run() {
            change.make(change.connect(), any -> Json.object().put("paused", false));
        }
    }

    @Command(name = "approve", description = "Let a node past the approval step that it is at.")
    public static final class Approve implements Runnable {
        @Mixin
        private SpecChange change;

        @Parameters(index = "1", paramLabel = "NODE", description = "Its node.")
        private String node = "";

        @Override
        public void run() {
            MaintenanceClient client = change.connect();
            String caller = client.caller();
            change.make(client, latest -> SpecChanges.approve(latest, NodeFlags.nameIn(node), caller));
        }
    }

    @Command(name = "retry", description = "Take a failed node up again where it failed.")
    public static final class Retry implements Runnable {
        @Mixin
        private SpecChange change;

        @Parameters(index = "1", paramLabel = "NODE", description = "Its node.")
        private String node = "";

        @Override
        public void run() {
            change.make(change.connect(), latest -> SpecChanges.retry(latest, NodeFlags.nameIn(node)));
        }
    }
}
