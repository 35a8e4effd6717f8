package dev.careen.job.model;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.meta.Address;
import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * A Job. Only one that Careen has yet to finish keeps its template.
 *
 * @param completions null for a work queue, which is done once any pod succeeds
 * @param awaitsEnd whether a terminating pod holds its place until it has ended
 * @param backoffLimitPerIndex null unless each index fails by itself
 */
public record Job(
        ObjectMeta meta,
        boolean ours,
        int parallelism,
        @Nullable Integer completions,
        boolean indexed,
        int backoffLimit,
        @Nullable Duration deadline,
        boolean suspended,
        boolean awaitsEnd,
        FailurePolicy failurePolicy,
        SuccessPolicy successPolicy,
        @Nullable Integer backoffLimitPerIndex,
        @Nullable Integer maxFailedIndexes,
        JsonNode template,
        JobStatus status)
        implements KubeObject {

    public static final Index<Job> BY_KEY = Index.by(job -> job.ours ? job.key() : "");
    public static final Kind<Job> KIND = Kind.of(Resource.JOBS, Job::from).indexed(BY_KEY);

    /** Further off than this, a deadline would overflow a timer. */
    private static final long CENTURY = Duration.ofDays(36_500).toSeconds();

    public static Job from(JsonNode json) {
        JsonNode spec = json.path("spec");
        boolean ours = Json.text(spec, "managedBy").equals(Marks.JOB_MANAGER);
        JobStatus status = ours ? JobStatus.from(json.path("status")) : JobStatus.NONE;
        JsonNode deadline = spec.path("activeDeadlineSeconds");
        return new Job(
                ObjectMeta.from(json),
                ours,
                Json.integer(spec, "parallelism", 1),
                optional(spec, "completions"),
                Json.text(spec, "completionMode").equals("Indexed"),
                Json.integer(spec, "backoffLimit", 6),
                deadline.isNumber() ? Duration.ofSeconds(Math.min(deadline.longValue(), CENTURY)) : null,
                Json.flag(spec, "suspend"),
                Json.text(spec, "podReplacementPolicy").equals("Failed"),
                FailurePolicy.from(spec.path("podFailurePolicy")),
                SuccessPolicy.from(spec.path("successPolicy")),
                optional(spec, "backoffLimitPerIndex"),
                optional(spec, "maxFailedIndexes"),
                ours && !status.conditions().isFinished() ? spec.path("template") : MissingNode.getInstance(),
                status);
    }

    static @Nullable Integer optional(JsonNode json, String field) {
        return json.hasNonNull(field) ? Json.integer(json, field, 0) : null;
    }

    /** By UID, so that a new Job under an old name shares nothing with the old one. */
    public String key() {
        return ObjectMeta.key(namespace(), meta.uid());
    }

    public Address address() {
        return Resource.JOBS.in(namespace()).named(name());
    }

    /** Whether nothing more will be started or counted. */
    public boolean isOver() {
        return meta.isTerminating() || status.conditions().isFinished();
    }

    /** One more than the highest index. */
    public int indexLimit() {
        return requireNonNullElse(completions, 0);
    }

    public boolean hasIndex(int index) {
        return index >= 0 && index < indexLimit();
    }

    public boolean restartsInPlace() {
        return Json.text(template.path("spec"), "restartPolicy").equals("OnFailure");
    }

    public Optional<Instant> expiry(@Nullable Instant started) {
        return deadline == null || started == null || suspended
                ? Optional.empty()
                : Optional.of(started.plus(deadline));
    }
}
