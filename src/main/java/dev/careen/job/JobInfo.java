package dev.careen.job;

import dev.careen.job.model.Conditions;
import dev.careen.job.model.Job;
import dev.careen.job.model.JobStatus;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A Job that Careen runs, as the route shows it. */
@Schema(name = "ManagedJob")
record JobInfo(
        String namespace,
        String name,
        State state,

        @Schema(description = "Why it failed") @Nullable String reason,

        int active,
        int succeeded,
        int failed,
        @Nullable Integer completions) {

    enum State {
        /** No Job has it. It stays for the clients that name it. */
        UNSUPPORTED,
        RUNNING,
        SUSPENDED,
        COMPLETE,
        FAILED
    }

    static JobInfo of(Job job) {
        JobStatus status = job.status();
        String reason = status.conditions()
                .find(Conditions.FAILING)
                .map(Conditions.Entry::reason)
                .orElse(null);
        return new JobInfo(
                job.namespace(),
                job.name(),
                stateOf(job),
                reason,
                status.active(),
                status.tally().successes(),
                status.tally().failures(),
                job.completions());
    }

    private static State stateOf(Job job) {
        Conditions conditions = job.status().conditions();
        if (conditions.isFinished()) {
            return conditions.has(Conditions.COMPLETE) ? State.COMPLETE : State.FAILED;
        }

        return conditions.has(Conditions.SUSPENDED) ? State.SUSPENDED : State.RUNNING;
    }
}
