package dev.careen.job;

import dev.careen.job.model.Job;
import dev.careen.job.model.JobPod;
import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.kube.snapshot.Table;
import dev.careen.web.auth.Caller;
import dev.careen.web.request.ControllerStatus;
import dev.careen.web.request.Page;
import dev.careen.web.request.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Controllers")
class JobRestController {
    private final JobSettings settings;
    private final JobReconciler reconciler;
    private final ClusterView view;

    JobRestController(JobSettings settings, JobReconciler reconciler, ClusterView view) {
        this.settings = settings;
        this.reconciler = reconciler;
        this.view = view;
    }

    @GetMapping("/api/v1/jobs")
    @Operation(summary = "List the Jobs that Careen runs", description = "Empty unless `careen.jobs.enabled`.")
    ControllerStatus<JobInfo> listManagedJobs(Caller caller, Paging paging) {
        caller.require("list", Resource.JOBS);
        if (!settings.enabled()) {
            return ControllerStatus.off();
        }
        Snapshot cluster = view.current();
        Stream<Job> jobs = cluster.known(Job.KIND).all().stream().filter(Job::ours);
        Table<JobPod> pods = cluster.of(JobPod.KIND);
        Page<JobInfo> page = paging.page(jobs, job -> job.meta().key(), JobInfo::of);
        String error = pods.isKnown() ? null : pods.whyUnknown();
        return new ControllerStatus<>(true, reconciler.isLeading(), error, page.items(), page.next());
    }
}
