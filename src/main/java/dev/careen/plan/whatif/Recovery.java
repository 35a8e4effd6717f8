package dev.careen.plan.whatif;

import dev.careen.drain.rules.Replacement;
import dev.careen.drain.scheduler.NodeCopy;
import dev.careen.drain.scheduler.Scheduler;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/** Plays a scenario through with any number of further nodes, and finds the fewest with which every pod has a place. */
record Recovery(Scenario scenario, List<Replacement> replacements, List<DownWebhook> down) {

    /** The cluster once the new nodes have joined, and pods that are Pending today have taken their share of them. */
    static Snapshot joined(Scenario scenario, int further) {
        int copies = scenario.added() + further;
        Snapshot grown = scenario.grown(scenario.cluster(), copies);
        List<Replacement> waiting = copies == 0
                ? List.of()
                : grown.known(Pod.KIND).all().stream()
                        .filter(pod -> pod.isActive()
                                && pod.node().isEmpty()
                                && !pod.status().unschedulable().isEmpty())
                        .map(Replacement::pending)
                        .toList();
        return Rescheduling.of(waiting, grown).after();
    }

    /** Without the replacements of the pods with these keys. */
    Recovery without(Set<String> keys) {
        return new Recovery(
                scenario,
                replacements.stream()
                        .filter(next -> !keys.contains(next.pod().meta().key()))
                        .toList(),
                down);
    }

    Rescheduling with(int further) {
        return Rescheduling.of(replacements, down, scenario.vacated(joined(scenario, further)));
    }

    /** The keys of the pods that stay Pending even with a new node for each, and why, in words that follow a colon. */
    Map<String, String> beyondHelp(Rescheduling outcome) {
        Node fresh = NodeCopy.of(scenario.model(), scenario.model().name() + "+");
        Map<String, String> unsuited = new HashMap<>();
        List<Replacement> pending = new ArrayList<>();
        for (Rescheduling.Attempt attempt : outcome.pending()) {
            pending.add(attempt.replacement());
            String refusal = Scheduler.suits(attempt.pod(), outcome.after()).refusal(fresh);
            if (refusal != null) {
                unsuited.put(attempt.pod().meta().key(), "they " + refusal);
            }
        }
        // Only the pods that a new node suits get one. All are tried again, since their landing may open other places.
        int newNodes = pending.size() - unsuited.size();
        List<Rescheduling.Attempt> left = newNodes == 0
                ? outcome.pending()
                : Rescheduling.of(pending, scenario.grown(outcome.after(), newNodes))
                        .pending();
        Map<String, String> why = new HashMap<>();
        for (Rescheduling.Attempt attempt : left) {
            String key = attempt.pod().meta().key();
            why.putIfAbsent(
                    key,
                    unsuited.getOrDefault(key, "with them, " + attempt.result().why()));
        }
        return why;
    }

    /** For a scenario that leaves pods without a place: doubles the number until it is enough, and then bisects. */
    OptionalInt fewestNodes() {
        int tooFew = 0;
        int enough = 1;
        for (Rescheduling outcome = with(enough); !outcome.placesAll(); outcome = with(enough)) {
            // Pods that waited for a webhook reach the scheduler only now, and no node may suit them.
            boolean hopeless = !down.isEmpty()
                    && (outcome.pending().isEmpty() || !beyondHelp(outcome).isEmpty());
            if (hopeless || enough >= WhatIfSpec.MOST_ADDED) {
                return OptionalInt.empty();
            }
            tooFew = enough;
            enough *= 2;
        }
        while (enough - tooFew > 1) {
            int middle = (tooFew + enough) / 2;
            if (with(middle).placesAll()) {
                enough = middle;
            } else {
                tooFew = middle;
            }
        }
        return OptionalInt.of(enough);
    }
}
