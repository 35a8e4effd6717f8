package dev.careen.sandbox;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Plays what step pods would do to their nodes. No command is ever run: a pod just ends, and a reboot is the node's
 * status going down and coming back with another boot ID and kernel.
 */
public final class SimulatedHosts implements AutoCloseable {
    /** In place of an exit code: the pod runs on, and does nothing. */
    public static final int HANGS = -1;

    private static final int LOST_IN_A_REBOOT = 255;

    private final Kube kube;
    private final Duration pace;
    private final Set<String> seen = ConcurrentHashMap.newKeySet();
    private final Map<String, Integer> exitCodes = new ConcurrentHashMap<>();
    private final Map<String, String> logs = new ConcurrentHashMap<>();
    private final List<String> runs = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(Support::daemon);
    private final Watch watch;

    /** For the nodes whose names begin so. A step's pod, and each half of a reboot, takes {@code pace}. */
    public SimulatedHosts(Kube kube, String nodePrefix, Duration pace) {
        this.kube = kube;
        this.pace = pace;
        this.watch = kube.watch("/api/v1/pods?labelSelector=careen.dev/step", (type, pod) -> {
            if (Pods.node(pod).startsWith(nodePrefix) && Pods.phase(pod).equals("Running") && seen.add(Pods.uid(pod))) {
                threads.execute(() -> play(pod));
            }
        });
    }

    /** From now on the step ends so on that node. By default it succeeds. */
    public void ends(String step, String node, int exitCode, String log) {
        logs.put(step + " " + node, log);
        exitCodes.put(step + " " + node, exitCode);
    }

    /** Each pod that has run, as "STEP NODE". */
    public List<String> runs() {
        return List.copyOf(runs);
    }

    public void reboot(String node) {
        String status = "/api/v1/nodes/" + node + "/status";
        patch(status, Json.of("status: {conditions: [{type: Ready, status: Unknown}]}"));
        LockSupport.parkNanos(pace.toNanos());
        patch(
                status,
                Json.of(
                        "status: {conditions: [{type: Ready, status: 'True'}], nodeInfo: {bootID: '%s', kernelVersion: 6.12.2}}"
                                .formatted(UUID.randomUUID())));
    }

    private void play(JsonNode pod) {
        String run = pod.at("/metadata/labels").path("careen.dev/step").asString() + " " + Pods.node(pod);
        int exitCode = exitCodes.getOrDefault(run, 0);
        runs.add(run);
        if (exitCode == HANGS) {
            return;
        }
        LockSupport.parkNanos(pace.toNanos());
        if (exitCode == 0 && pod.at("/spec/containers/0/env").toString().contains("BOOT_ID")) {
            reboot(Pods.node(pod));
            exitCode = LOST_IN_A_REBOOT;
        }
        JsonNode ending = PodStatus.finished(pod, exitCode == 0 ? "Succeeded" : "Failed", exitCode);
        ((ObjectNode) ending.at("/status/containerStatuses/0/state/terminated"))
                .put("message", logs.getOrDefault(run, ""));
        patch(Pods.path(pod) + "/status", ending);
    }

    /** Outlasts a restart of the API server. */
    private void patch(String path, JsonNode patch) {
        Support.waitFor(
                path,
                () -> Set.of(200, 404, 409, 422)
                        .contains(kube.call("PATCH", path, patch, "application/strategic-merge-patch+json")
                                .status()));
    }

    @Override
    public void close() {
        watch.close();
        threads.shutdown();
    }
}
