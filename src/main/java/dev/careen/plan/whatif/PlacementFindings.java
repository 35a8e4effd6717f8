package dev.careen.plan.whatif;

import dev.careen.drain.finding.Finding;
import dev.careen.drain.finding.FindingCode;
import dev.careen.drain.rules.Replicas;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import dev.careen.util.Text;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the scheduler's outcome means: pods that stay Pending, and pods that are preempted. */
final class PlacementFindings {
    private PlacementFindings() {}

    /** {@code stillRefused} says why, for those of the pending pods that no further node would take. */
    static Stream<Finding> of(Scenario scenario, Rescheduling outcome, Map<String, String> stillRefused) {
        return Stream.concat(
                outcome.pending().stream()
                        .map(attempt -> noPlace(
                                scenario,
                                attempt,
                                stillRefused.get(attempt.pod().meta().key()))),
                outcome.preempting().stream().map(attempt -> preempts(scenario, attempt)));
    }

    private static Finding noPlace(Scenario scenario, Rescheduling.Attempt attempt, @Nullable String stillRefused) {
        String message = "The replacement of " + attempt.pod().ref() + " fits on no node: "
                + attempt.result().why() + ".";
        String like = "like " + scenario.model().name();
        return stillRefused == null
                ? finding(
                        FindingCode.NO_PLACE, scenario, attempt, message, "Add nodes " + like + ", or free some room.")
                : finding(
                        FindingCode.NO_PLACE,
                        scenario,
                        attempt,
                        message + " More nodes " + like + " would not help: " + stillRefused + ".",
                        "Add a node of another kind, or relax what the pod asks for.");
    }

    private static Finding preempts(Scenario scenario, Rescheduling.Attempt attempt) {
        String victims = Text.some(attempt.result().victims().stream()
                .map(victim -> victim.meta().key())
                .toList());
        return finding(
                FindingCode.PREEMPTS,
                scenario,
                attempt,
                "The replacement of %s takes the room of %s on %s."
                        .formatted(
                                attempt.pod().ref(), victims, attempt.result().node()),
                "Add nodes, unless pods of lower priority may be stopped.");
    }

    private static Finding finding(
            FindingCode code, Scenario scenario, Rescheduling.Attempt attempt, String message, String remedy) {
        Snapshot cluster = scenario.cluster();
        Pod old = cluster.of(Pod.KIND).find(attempt.pod().meta().key()).orElse(attempt.pod());
        return code.about(old, Replicas.subjectOf(old, cluster), message, remedy);
    }
}
