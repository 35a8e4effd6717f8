package dev.careen.plan;

import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.Ref;
import dev.careen.quota.PodLedger;
import java.util.List;
import java.util.Optional;

/**
 * One leaving pod, with everything that the checks want to know about it.
 *
 * @param subject its workload, or the pod if it has none
 * @param refusals the quotas and limit ranges that refuse its replacement
 */
record Move(
        Pod pod,
        Ref subject,
        BudgetStance stance,
        Optional<Replacement> replacement,
        List<PodLedger.Refusal> refusals,
        Landing landing,
        Surge surge) {

    /** Whether starting the replacement first would help, and what stands in its way. */
    record Surge(boolean helps, String obstacle, boolean requested) {
        static final Surge NEEDLESS = new Surge(false, "", false);

        boolean isPossible() {
            return helps && obstacle.isEmpty();
        }

        boolean happens() {
            return requested && isPossible();
        }
    }

    String key() {
        return pod.meta().key();
    }

    /** Whether the drain evicts it, rather than only waiting for it. */
    boolean isEvicted() {
        return !pod.meta().isTerminating() && !Scene.awaitsCompletion(pod);
    }

    Finding finding(Code code, String message, String remedy) {
        return code.about(pod, subject, message, remedy);
    }

    /** Downgrades a finding that surge deals with. */
    Finding unlessSurged(Finding finding) {
        return surge.happens() ? finding.handled("The drain starts the replacement first.") : finding;
    }

    /** Ends a remedy, and suggests surge only where it would work. */
    String orSurge(String remedy) {
        return remedy + (surge.isPossible() ? ", or drain with surge." : ".");
    }
}
