package dev.careen.maintenance;

import dev.careen.cluster.api.ApiFailure;
import dev.careen.cluster.api.DeleteOptions;
import dev.careen.cluster.api.Resource;
import dev.careen.cluster.model.Pod;
import dev.careen.plan.Terms;
import java.util.ArrayList;
import java.util.List;

/** The one way past a budget: deletes the pods that eviction could not move within {@code deleteAfter}. */
final class Deleter {
    private final Maintenance maintenance;
    private final Terms terms;
    private final Crew crew;
    private final List<Pod> deletable = new ArrayList<>();

    Deleter(Maintenance maintenance, Terms terms, Crew crew) {
        this.maintenance = maintenance;
        this.terms = terms;
        this.crew = crew;
    }

    /** Tries each deletion dry, so that the status records only those that will happen. */
    Progress check(List<Pod> overdue, Progress progress) {
        for (Pod pod : overdue) {
            try {
                crew.api().dryRun(true).delete(pod.address(), optionsFor(pod));
                deletable.add(pod);
            } catch (ApiFailure failure) {
                crew.bench().evictions().cannotDelete(pod, String.valueOf(failure.getMessage()));
            }
        }
        return progress.withDeletions(deletable.stream()
                .map(pod -> new Progress.Deletion(pod.node(), pod.meta().key(), pod.uid()))
                .toList());
    }

    void delete() {
        crew.bench()
                .batches()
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
        return DeleteOptions.ofUid(pod.uid()).withGrace(terms.gracePeriodSeconds());
    }
}
