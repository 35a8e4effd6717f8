package dev.careen.sandbox;

import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;

/**
 * Stands in for every node's kubelet, with one watch and one write for each step of a pod's life. Annotations on the
 * pod steer it; their times are in seconds.
 */
public final class Kubelets {
    /** The pod stays Pending for this long. */
    public static final String READY_AFTER = "sandbox/ready-after";
    /** The pod takes this long to stop, or its grace period if that is shorter. */
    public static final String STOP_AFTER = "sandbox/stop-after";
    /** With any value: the pod runs, and is never Ready. */
    public static final String NEVER_READY = "sandbox/never-ready";
    /** Succeeded or Failed: the pod ends so. */
    public static final String PHASE = "sandbox/phase";
    /** The pod ends with this exit code. */
    public static final String EXIT_CODE = "sandbox/exit-code";
    /** A pod that ends by itself first runs for this long. */
    public static final String RUN_FOR = "sandbox/run-for";

    private static final int KILLED_BY_SIGTERM = 143;

    private final Kube kube;
    private final Set<String> deadNodes = ConcurrentHashMap.newKeySet();
    private final Map<String, String> stepByUid = new ConcurrentHashMap<>();
    private final ScheduledThreadPoolExecutor timers =
            new ScheduledThreadPoolExecutor(8, Support::daemon, new ThreadPoolExecutor.DiscardPolicy());
    private final Watch watch;

    Kubelets(Kube kube) {
        this.kube = kube;
        this.watch = kube.watch(
                "/api/v1/pods?fieldSelector=spec.nodeName!%3D",
                (type, pod) -> {
                    if (type.equals("DELETED")) {
                        stepByUid.remove(Pods.uid(pod));
                    } else {
                        advance(pod);
                    }
                });
    }

    /** From now on, no pod on this node starts or stops. */
    public void kill(String node) {
        deadNodes.add(node);
    }

    public void revive(String node) {
        if (deadNodes.remove(node)) {
            for (JsonNode pod : kube.list("/api/v1/pods?fieldSelector=spec.nodeName%3D" + node)) {
                stepByUid.remove(Pods.uid(pod));
                advance(pod);
            }
        }
    }

    void stop() {
        watch.close();
        timers.shutdownNow();
    }

    private void advance(JsonNode pod) {
        if (Pods.isTerminating(pod)) {
            int grace = pod.at("/metadata/deletionGracePeriodSeconds").asInt(0);
            if (begins(pod, "stop within " + grace)) {
                after(Math.min(seconds(pod, STOP_AFTER), grace), pod, () -> remove(pod));
            }
        } else if (Pods.phase(pod).equals("Pending") && begins(pod, "start")) {
            boolean endsAtOnce = endsByItself(pod) && seconds(pod, RUN_FOR) == 0;
            boolean ready = note(pod, NEVER_READY).isMissingNode();
            after(seconds(pod, READY_AFTER), pod, () -> endsAtOnce ? end(pod) : run(pod, ready));
        } else if (Pods.phase(pod).equals("Running") && endsByItself(pod) && begins(pod, "end")) {
            after(seconds(pod, RUN_FOR), pod, () -> end(pod));
        }
    }

    private boolean begins(JsonNode pod, String step) {
        return !step.equals(stepByUid.put(Pods.uid(pod), step));
    }

    private boolean run(JsonNode pod, boolean ready) {
        return report(pod, PodStatus.running(pod, ready));
    }

    private boolean end(JsonNode pod) {
        int exitCode = note(pod, EXIT_CODE).asInt(note(pod, PHASE).asString("").equals("Failed") ? 1 : 0);
        String phase = note(pod, PHASE).asString(exitCode == 0 ? "Succeeded" : "Failed");
        return report(pod, PodStatus.finished(pod, phase, exitCode));
    }

    private boolean remove(JsonNode pod) {
        // Only a pod that a finalizer keeps is there long enough for its last status to be read.
        boolean lingers = pod.path("metadata").has("finalizers") && !Pods.isFinished(pod);
        if (lingers && !report(pod, PodStatus.finished(pod, "Failed", KILLED_BY_SIGTERM))) {
            return false;
        }
        Map<String, ?> options = Map.of("gracePeriodSeconds", 0, "preconditions", Map.of("uid", Pods.uid(pod)));
        return isFinal(kube.call("DELETE", Pods.path(pod), options));
    }

    private boolean report(JsonNode pod, JsonNode status) {
        return isFinal(
                kube.call("PATCH", Pods.path(pod) + "/status", status, "application/strategic-merge-patch+json"));
    }

    private void after(double seconds, JsonNode pod, BooleanSupplier write) {
        String step = stepByUid.getOrDefault(Pods.uid(pod), "");
        BooleanSupplier obsolete =
                () -> !step.equals(stepByUid.get(Pods.uid(pod))) || deadNodes.contains(Pods.node(pod));
        persist(Math.round(seconds * 1000), () -> obsolete.getAsBoolean() || settles(write));
    }

    /** Repeats the attempt until it is settled, so that a restart of the API server loses no write. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void persist(long delayMillis, BooleanSupplier attempt) {
        Runnable task = () -> {
            if (!attempt.getAsBoolean()) {
                persist(200, attempt);
            }
        };
        timers.schedule(task, delayMillis, TimeUnit.MILLISECONDS);
    }

    private static boolean settles(BooleanSupplier write) {
        try {
            return write.getAsBoolean();
        } catch (UncheckedIOException serverDown) {
            return false;
        }
    }

    /** Done, or the pod is gone, or another has taken its name. */
    private static boolean isFinal(Reply reply) {
        return reply.succeeded() || reply.status() == 404 || reply.status() == 409 || reply.status() == 422;
    }

    private static boolean endsByItself(JsonNode pod) {
        return !note(pod, PHASE).isMissingNode() || !note(pod, EXIT_CODE).isMissingNode();
    }

    private static double seconds(JsonNode pod, String annotation) {
        return note(pod, annotation).asDouble(0);
    }

    private static JsonNode note(JsonNode pod, String annotation) {
        return pod.at("/metadata/annotations").path(annotation);
    }
}
