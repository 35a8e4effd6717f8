package dev.careen.plan;

import static java.util.Comparator.comparingInt;

import dev.careen.cluster.api.Resource;
import dev.careen.cluster.model.Claim;
import dev.careen.cluster.model.Node;
import dev.careen.cluster.model.Pod;
import dev.careen.cluster.view.Snapshot;
import dev.careen.cluster.view.Table;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Where a workload has several ready replicas and all are leaving, one stays until a replacement is Ready. */
final class Pacing {
    static final Comparator<Pod> BY_ORDINAL =
            comparingInt((Pod pod) -> pod.name().length()).thenComparing(Pod::name);

    private Pacing() {}

    /** Whether the rule covers this pod's workload as things stand. */
    static boolean applies(Pod pod, Scene scene) {
        return Replicas.of(pod, scene.cluster())
                .filter(replicas -> canRunBesideReplacement(pod, scene.cluster())
                        && replicas.pods().filter(Pod::isReady).allMatch(scene.leaving())
                        && replicas.pods().filter(Pod::isReady).count() > 1)
                .isPresent();
    }

    /**
     * The one that stays, if no ready replica is safe. Every node of a drain picks the same one.
     *
     * @param going says whether a pod's eviction is under way, which the view may not show yet
     */
    static Optional<Pod> keeper(Replicas replicas, Scene scene, Predicate<Pod> going) {
        List<Pod> ready =
                replicas.pods().filter(pod -> pod.isReady() && !going.test(pod)).toList();
        if (replicas.atMostWanted(2) < 2 || !ready.stream().allMatch(scene.leaving())) {
            return Optional.empty();
        }
        // The highest ordinal, since an ordered StatefulSet brings its pods back from the lowest.
        return ready.stream().max(BY_ORDINAL).filter(pod -> canRunBesideReplacement(pod, scene.cluster()));
    }

    /** A replica that stayed would keep the replacements in a domain that has no other node, or keep their volume. A Job serves nobody. */
    private static boolean canRunBesideReplacement(Pod pod, Snapshot cluster) {
        Map<String, String> labels = pod.meta().labels();
        List<String> shared = Replicas.ownerOf(pod, cluster)
                .map(owner -> owner.template().spec().storage().claims())
                .orElse(List.of());
        return pod.owner().filter(owner -> owner.is(Resource.JOBS)).isEmpty()
                && exclusiveClaim(pod.namespace(), shared, cluster).isEmpty()
                && pod.spec().placement().affinity().stream()
                        .noneMatch(term ->
                                term.pods().matches(labels) && isAloneIn(term.topologyKey(), pod.node(), cluster));
    }

    private static boolean isAloneIn(String topologyKey, String node, Snapshot cluster) {
        Table<Node> nodes = cluster.of(Node.KIND);
        String domain = nodes.find(node)
                .map(own -> own.meta().labels().get(topologyKey))
                .orElse("");
        return nodes.all().stream()
                .noneMatch(other -> !other.name().equals(node)
                        && !other.cordoned()
                        && domain.equals(other.meta().labels().get(topologyKey)));
    }

    /** The first of these claims that two nodes cannot mount at once, or that cannot be seen. */
    static Optional<String> exclusiveClaim(String namespace, List<String> claims, Snapshot cluster) {
        return claims.stream()
                .filter(name -> cluster.of(Claim.KIND)
                        .find(namespace, name)
                        .filter(Claim::isShareable)
                        .isEmpty())
                .findFirst();
    }
}
