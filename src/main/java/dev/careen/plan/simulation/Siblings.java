package dev.careen.plan.simulation;

import dev.careen.drain.rules.DrainContext;
import dev.careen.drain.rules.PdbEvaluation;
import dev.careen.drain.rules.Replacement;
import dev.careen.drain.rules.Replicas;
import dev.careen.kube.meta.OwnerReference;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.workload.Workload;
import dev.careen.plan.check.Batch;
import dev.careen.plan.check.Check;
import dev.careen.plan.check.Move;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a ReplicaSet's pods have in common, worked out once for all that are alike. It holds for one set of options, and
 * for as long as nothing changes in the cluster but the nodes that pods are on. Threads may share it.
 */
final class Siblings {

    record Facts(Ref subject, PdbEvaluation pdb, Optional<Replacement> replacement) {

        static Facts of(Pod pod, DrainContext context) {
            return new Facts(
                    Replicas.subjectOf(pod, context.cluster()),
                    PdbEvaluation.of(pod, context.cluster()),
                    context.replacementOf(pod).filter(any -> !DrainContext.awaitsCompletion(pod)));
        }
    }

    private static final class Alike {
        private final Pod model;
        private final Facts facts;
        private volatile @Nullable Set<Check> quiet;

        Alike(Pod model, Facts facts) {
            this.model = model;
            this.facts = facts;
        }

        /** The view holds equal specs once, and equals would read all of one that differs. */
        @SuppressWarnings("ReferenceEquality")
        boolean includes(Pod pod) {
            return pod.spec() == model.spec()
                    && pod.meta().labels().equals(model.meta().labels())
                    && pod.meta().annotations().equals(model.meta().annotations())
                    && pod.isReady() == model.isReady()
                    && pod.status().phase().equals(model.status().phase());
        }
    }

    /** Pods that all differ, as by a label of their own, would make each look-up a scan. */
    private static final int MOST_VARIANTS = 8;

    private final Map<String, List<Alike>> byOwner = new ConcurrentHashMap<>();
    private final int mostVariants;

    Siblings() {
        this(MOST_VARIANTS);
    }

    /** With 0 it shares nothing. */
    Siblings(int mostVariants) {
        this.mostVariants = mostVariants;
    }

    Facts factsOf(Pod pod, DrainContext context) {
        Alike alike = alike(pod, context);
        if (alike == null) {
            return Facts.of(pod, context);
        }
        Facts shared = alike.facts;
        return new Facts(shared.subject(), shared.pdb(), shared.replacement().map(next -> next.insteadOf(pod)));
    }

    /** The checks of replicas that are known to find nothing for this move. They are run on the first of its kind. */
    Set<Check> quietChecks(Move move, Batch batch, Function<Move, Set<Check>> findingNothing) {
        boolean ordinary = move.created()
                && !move.surge().helps()
                && batch.orderDependent().isEmpty();
        Alike alike = ordinary ? alike(move.pod(), batch.context()) : null;
        if (alike == null) {
            return Set.of();
        }
        Set<Check> quiet = alike.quiet;
        if (quiet == null) {
            quiet = findingNothing.apply(move);
            alike.quiet = quiet;
        }
        return quiet;
    }

    private @Nullable Alike alike(Pod pod, DrainContext context) {
        OwnerReference owner = pod.meta().controller();
        if (owner == null || pod.surge() != null || !pod.isActive() || !owner.is(Workload.REPLICA_SETS.resource())) {
            return null;
        }
        List<Alike> variants = byOwner.computeIfAbsent(owner.uid(), any -> new CopyOnWriteArrayList<>());
        for (Alike variant : variants) {
            if (variant.includes(pod) && variant.model.namespace().equals(pod.namespace())) {
                return variant;
            }
        }
        if (variants.size() >= mostVariants) {
            return null;
        }
        var first = new Alike(pod, Facts.of(pod, context));
        variants.add(first);
        return first;
    }
}
