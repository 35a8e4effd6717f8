package dev.careen.plan;

import dev.careen.cluster.model.Budget;
import dev.careen.cluster.model.Marks;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.model.Ref;
import dev.careen.cluster.model.Selector;
import dev.careen.cluster.model.Service;
import dev.careen.cluster.model.SurgeMark;
import dev.careen.cluster.model.Workload;
import dev.careen.cluster.view.Snapshot;
import dev.careen.quota.PodLedger;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** When a pod's replacement can be started first. Never where two copies could do harm, or cannot run. */
public final class Surging {
    private Surging() {}

    /** Whether eviction would be refused, or cause an outage that pacing does not prevent. */
    static boolean helps(Pod pod, BudgetStance stance, List<Outage> outages, Scene scene) {
        return stance.answer() != BudgetStance.Answer.ALLOWS
                || outages.stream()
                        .anyMatch(outage -> outage.involves(pod)
                                && outage.backends().stream().noneMatch(backend -> outage.isPacedBy(backend, scene)));
    }

    /** Why this pod cannot surge; empty if it can. */
    static Optional<String> obstacle(Pod pod, Scene scene, Predicate<Node> closed) {
        Snapshot cluster = scene.cluster();
        Optional<Workload> deployment = Replicas.of(pod, cluster)
                .flatMap(replicas -> Replicas.workload(pod.namespace(), replicas.owner(), cluster))
                .filter(workload -> workload.resource().equals(Workload.DEPLOYMENTS.resource()));
        if (deployment.isEmpty() || !pod.meta().labels().containsKey(Marks.TEMPLATE_HASH)) {
            return Optional.of("only a Deployment's pods can, and this belongs to "
                    + pod.owner().map(owner -> "a " + owner.kind()).orElse("nothing"));
        }
        if (deployment.get().recreates()) {
            return Optional.of("its Deployment's strategy is Recreate, so two copies must not run");
        }
        if (deployment.get().rollingOut()) {
            return Optional.of("a rollout of its Deployment is under way");
        }
        return Pacing.exclusiveClaim(pod.namespace(), pod.spec().storage().claims(), cluster)
                .map(claim -> "its claim " + claim + " is ReadWriteOnce")
                .or(() -> selectorOnHash(pod, cluster).map(ref -> ref + " selects on the label " + Marks.TEMPLATE_HASH))
                .or(() -> budgetObstacle(pod, cluster))
                .or(() -> Replacement.of(pod, cluster).flatMap(next -> noRoom(next, scene, closed)));
    }

    private static Optional<Ref> selectorOnHash(Pod pod, Snapshot cluster) {
        Predicate<Selector> onHash = selector -> selector.mentions(Marks.TEMPLATE_HASH)
                && selector.matches(pod.meta().labels());
        return Stream.concat(
                        cluster.of(Service.KIND).in(pod.namespace()).stream()
                                .filter(each -> onHash.test(each.selector()))
                                .map(Service::ref),
                        cluster.of(Budget.KIND).in(pod.namespace()).stream()
                                .filter(each -> onHash.test(each.selector()))
                                .map(Budget::ref))
                .findFirst();
    }

    private static Optional<String> budgetObstacle(Pod pod, Snapshot cluster) {
        BudgetStance stance = BudgetStance.of(pod, cluster);
        return stance.answer() == BudgetStance.Answer.ALLOWS || stance.yieldsToSurge(pod)
                ? Optional.empty()
                : Optional.of(stance.budget().ref() + " would refuse even with one more healthy pod");
    }

    private static Optional<String> noRoom(Replacement next, Scene scene, Predicate<Node> closed) {
        Pod extra = next.pod().renamed(next.pod().name() + "-surge");
        return PodLedger.of(scene.cluster(), extra.namespace(), scene.now()).refusals(extra.spec()).stream()
                .findFirst()
                .map(refusal -> refusal.subject() + " has no room for one more: " + refusal.message())
                .or(() -> {
                    Landing landing = new Scheduler(
                                    scene.cluster(), closed, any -> false, Selector.NOTHING, new Rooms())
                            .place(new Replacement(extra, next.pinnedTo()), 1, scene.cluster());
                    return landing.node().isEmpty()
                            ? Optional.of("no node has room for one more: " + landing.why())
                            : Optional.empty();
                });
    }

    /** The record for a pod that is about to surge. */
    public static SurgeMark markFor(Pod pod, String maintenance, Scene scene) {
        Replicas replicas = Replicas.of(pod, scene.cluster()).orElseThrow();
        return new SurgeMark(
                maintenance,
                pod.meta().labels().getOrDefault(Marks.TEMPLATE_HASH, ""),
                pod.owner().orElseThrow(),
                othersAvailable(pod, replicas, scene.now()) + 1);
    }

    /** Whether a pod that has surged may now leave: its replacement is available, or is no longer wanted. */
    static boolean isReplaced(Pod pod, SurgeMark mark, Scene scene) {
        Replicas replicas = Replicas.of(pod, scene.cluster()).orElseThrow();
        return othersAvailable(pod, replicas, scene.now()) >= replicas.atMostWanted(mark.available());
    }

    /** Whether a pod that has surged has no ReplicaSet to return to. */
    public static boolean isAbandoned(Pod pod, SurgeMark mark, Snapshot cluster) {
        return Replicas.isGone(pod.namespace(), mark.owner(), cluster);
    }

    private static int othersAvailable(Pod pod, Replicas replicas, Instant now) {
        return (int) replicas.pods()
                .filter(other ->
                        !other.uid().equals(pod.uid()) && other.surge() == null && replicas.isAvailable(other, now))
                .count();
    }
}
