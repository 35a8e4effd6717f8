package dev.careen.job;

import dev.careen.cluster.Json;
import dev.careen.cluster.api.Address;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.model.Marks;
import dev.careen.cluster.model.Meta;
import dev.careen.cluster.model.Owner;
import dev.careen.cluster.model.Stored;
import dev.careen.cluster.view.Index;
import dev.careen.cluster.view.Kind;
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
record JobPod(
        Meta meta,
        String phase,
        boolean scheduled,
        boolean ready,
        int restarts,
        int index,
        boolean tracked,
        Instant ended)
        implements Stored {

    /** The label that holds the Job's UID. It outlasts the owner reference, and keeps other pods out of the watch. */
    static final String LABEL = "careen.dev/job-uid";

    static final String INDEX = "batch.kubernetes.io/job-completion-index";
    static final Index<JobPod> BY_JOB = Index.by(JobPod::jobKey);
    static final Kind<JobPod> KIND =
            Kind.of(Resource.PODS, JobPod::from).where("labelSelector", LABEL).indexed(BY_JOB);

    /** What a pod means to its Job's counts. */
    enum Fate {
        OPEN,
        SUCCEEDED,
        FAILED,
        /** Lost to a maintenance, which is no fault of the Job's. */
        SPARED
    }

    static JobPod from(JsonNode json) {
        Meta meta = Meta.from(json);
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
                endOf(meta, status, containers));
    }

    private static Instant endOf(Meta meta, JsonNode status, List<JsonNode> containers) {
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
    String jobKey() {
        String job = meta.labels().getOrDefault(LABEL, "");
        Owner owner = meta.controller();
        return job.isEmpty() || (owner != null && !owner.uid().equals(job)) ? "" : Meta.key(namespace(), job);
    }

    String uid() {
        return meta.uid();
    }

    Address address() {
        return Resource.PODS.in(namespace()).named(name());
    }

    boolean isOrphan() {
        return meta.controller() == null;
    }

    boolean hasEnded() {
        return phase.equals("Succeeded") || phase.equals("Failed");
    }

    boolean isActive() {
        return !hasEnded() && !meta.isTerminating();
    }

    boolean isStopping() {
        return !hasEnded() && meta.isTerminating();
    }

    Fate fateIn(Job job) {
        if (phase.equals("Succeeded")) {
            return Fate.SUCCEEDED;
        }
        boolean evicted = meta.isTerminating() && meta.annotations().containsKey(Marks.EVICTED_BY);
        // An evicted pod may yet succeed in its grace period. Without one, the finalizer would only hold up the drain.
        boolean awaited = job.awaitsEnd() || (evicted && meta.deletionGraceSeconds() > 0);
        if (isActive() || (isStopping() && awaited)) {
            return Fate.OPEN;
        }
        return evicted ? Fate.SPARED : Fate.FAILED;
    }

    JobPod untracked() {
        return new JobPod(meta, phase, scheduled, ready, restarts, index, false, ended);
    }
}
