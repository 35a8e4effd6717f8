package dev.careen.maintenance;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.DeleteOptions;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.pod.Pod;
import dev.careen.maintenance.model.Maintenance;
import dev.careen.maintenance.model.MaintenanceStatus;
import dev.careen.plan.spec.DrainOptions;
import java.util.ArrayList;
import java.util.List;

/** The one way past a budget: deletes the pods that eviction could not move within {@code deleteAfter}. */
final class Deleter {
    private final Maintenance maintenance;
    private final DrainOptions options;
    private final Crew crew;
    private final List<Pod> deletable = new ArrayList<>();

    Deleter(Maintenance maintenance, DrainOptions options, Crew crew) {
        this.maintenance = maintenance;
        this.options = options;
        this.crew = crew;
    }

    /** Tries each deletion dry, so that the status records only those that will happen. */
    MaintenanceStatus check(List<Pod> overdue, MaintenanceStatus progress) {
        for (Pod pod : overdue) {
            try {
                crew.api().dryRun(true).delete(pod.address(), optionsFor(pod));
                deletable.add(pod);
            } catch (ApiFailure failure) {
                crew.bench().evictions().cannotDelete(pod, String.valueOf(failure.getMessage()));
            }
        }
        return progress.withDeletions(deletable.stream()
                .map(pod ->
                        new MaintenanceStatus.Deletion(pod.node(), pod.meta().key(), pod.uid()))
                .toList());
    }

    void delete() {
        crew.bench()
                .parallel()
                .forEach(deletable.stream().filter(crew::stillDrains).toList(), pod -> {
                    crew.announce(pod);
                    crew.bench()
                            .view()
                            .observe(
                                    Pod.KIND,
                                    crew.api()
                                            .auditedAs(maintenance.requestedBy() + " (deleteAfter of maintenance "
                                                    + maintenance.name() + ")")
                                            .delete(pod.address(), optionsFor(pod)));
                    crew.bench()
                            .events()
                            .warning(
                                    Resource.MAINTENANCES,
                                    maintenance,
                                    "PodDeleted",
                                    "Deleted " + pod.ref() + ", which eviction could not move within deleteAfter");
                });
    }

    private DeleteOptions optionsFor(Pod pod) {
        return DeleteOptions.ofUid(pod.uid()).withGrace(options.gracePeriodSeconds());
    }
}
