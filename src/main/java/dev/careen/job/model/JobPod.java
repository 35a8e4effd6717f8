package dev.careen.job.model;

import dev.careen.kube.meta.Address;
import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.OwnerReference;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A pod that Careen made for a Job.
 *
 * @param index its completion index, or -1
 * @param tracked whether it has the tracking finalizer, which it loses once it needs no more counting
 * @param ended when it ended, as far as its status says
 */
public record JobPod(
        ObjectMeta meta,
        String phase,
        boolean scheduled,
        boolean ready,
        int restarts,
        int index,
        boolean tracked,
        Instant ended,
        PodEnd end,
        Tries tries)
        implements KubeObject {

    /** The label that holds the Job's UID. It outlasts the owner reference, and keeps other pods out of the watch. */
    public static final String LABEL = "careen.dev/job-uid";

    public static final String INDEX = "batch.kubernetes.io/job-completion-index";
    public static final Index<JobPod> BY_JOB = Index.by(JobPod::jobKey);
    public static final Kind<JobPod> KIND =
            Kind.of(Resource.PODS, JobPod::from).where("labelSelector", LABEL).indexed(BY_JOB);

    /** What a pod means to its Job's counts. */
    public enum Fate {
        OPEN,
        SUCCEEDED,
        FAILED,
        /** Failed in a way that the Job's failure policy does not count. */
        IGNORED,
        /** Lost to a maintenance, which is no fault of the Job's. */
        SPARED
    }

    public static JobPod from(JsonNode json) {
        ObjectMeta meta = ObjectMeta.from(json);
        JsonNode status = json.path("status");
        List<JsonNode> containers = Stream.of("initContainerStatuses", "containerStatuses")
                .flatMap(field -> status.path(field).valueStream())
                .toList();
        String index = Json.text(json.at("/metadata/annotations"), INDEX);
        return new JobPod(
                meta,
                Json.text(status, "phase", "Pending").intern(),
                !Json.text(json.path("spec"), "nodeName").isEmpty(),
                Json.isTrue(Json.condition(status, "Ready")),
                containers.stream()
                        .mapToInt(each -> Json.integer(each, "restartCount", 0))
                        .sum(),
                index.matches("\\d{1,9}") ? Integer.parseInt(index) : -1,
                meta.finalizers().contains(Marks.JOB_TRACKING),
                endOf(meta, status, containers),
                PodEnd.from(status),
                Tries.from(json.at("/metadata/annotations")));
    }

    private static Instant endOf(ObjectMeta meta, JsonNode status, List<JsonNode> containers) {
        Instant deleted = meta.deleted();
        return containers.stream()
                .map(container -> Json.time(container.at("/state/terminated"), "finishedAt"))
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .or(() -> Optional.ofNullable(deleted).map(at -> at.minusSeconds(meta.deletionGraceSeconds())))
                .or(() -> Optional.ofNullable(Json.time(Json.condition(status, "Ready"), "lastTransitionTime")))
                .orElse(meta.created());
    }

    /** Empty for a pod that has another controller, whose template merely copied the label. */
    public String jobKey() {
        String job = meta.labels().getOrDefault(LABEL, "");
        OwnerReference owner = meta.controller();
        return job.isEmpty() || (owner != null && !owner.uid().equals(job)) ? "" : ObjectMeta.key(namespace(), job);
    }

    public String uid() {
        return meta.uid();
    }

    public Address address() {
        return Resource.PODS.in(namespace()).named(name());
    }

    public boolean isOrphan() {
        return meta.controller() == null;
    }

    boolean hasEnded() {
        return phase.equals("Succeeded") || phase.equals("Failed");
    }

    public boolean isActive() {
        return !hasEnded() && !meta.isTerminating();
    }

    public boolean isStopping() {
        return !hasEnded() && meta.isTerminating();
    }

    public Fate fateIn(Job job) {
        if (phase.equals("Succeeded")) {
            return Fate.SUCCEEDED;
        }
        boolean evicted = meta.isTerminating() && meta.annotations().containsKey(Marks.EVICTED_BY);
        // An evicted pod may yet succeed in its grace period. Without one, the finalizer would only hold up the drain.
        boolean awaited = job.awaitsEnd() || (evicted && meta.deletionGraceSeconds() > 0);
        if (isActive() || (isStopping() && awaited)) {
            return Fate.OPEN;
        }
        if (evicted) {
            return Fate.SPARED;
        }
        return job.failurePolicy().on(this).action() == FailurePolicy.Action.Ignore ? Fate.IGNORED : Fate.FAILED;
    }

    /** Whether its index gets no further pod. */
    boolean failsIndexOf(Job job) {
        Integer limit = job.backoffLimitPerIndex();
        return limit != null
                && fateIn(job) == Fate.FAILED
                && (tries.counted() >= limit
                        || job.failurePolicy().on(this).action() == FailurePolicy.Action.FailIndex);
    }

    public JobPod untracked() {
        return new JobPod(meta, phase, scheduled, ready, restarts, index, false, ended, end, tries);
    }
}
