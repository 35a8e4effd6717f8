package dev.careen.maintenance;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.kube.model.pod.SurgeMark;
import dev.careen.maintenance.marks.NodePatches;
import dev.careen.maintenance.model.NodePhase;
import dev.careen.util.DeduplicatingLogger;
import dev.careen.util.Json;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** Writes one maintenance's marks on nodes and pods, and takes them off again. Every answer goes into the view. */
final class Marker {
    private static final DeduplicatingLogger CONDITIONS =
            new DeduplicatingLogger(Marker.class, "Publishing node conditions");

    private final String maintenance;
    private final KubeApi api;
    private final ClusterView view;
    private final Clock clock;
    private volatile Instant noConditionsUntil = Instant.MIN;

    Marker(String maintenance, KubeApi api, ClusterView view, Clock clock) {
        this.maintenance = maintenance;
        this.api = api;
        this.view = view;
        this.clock = clock;
    }

    /** The patch is made afresh from a live read if the node has changed. Empty if the node is gone. */
    Optional<Node> patch(Node seen, Function<Node, Optional<ObjectNode>> change) {
        var first = new AtomicBoolean(true);
        try {
            return KubeApi.retryOnConflict(() -> (first.getAndSet(false) ? Optional.of(seen) : read(seen.name()))
                    .map(node -> change.apply(node)
                            .map(patch -> view.observe(Node.KIND, api.mergePatch(node.address(), patch)))
                            .orElse(node)));
        } catch (ApiFailure failure) {
            if (failure.isNotFound()) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    Optional<Node> read(String node) {
        return api.find(Resource.NODES.named(node)).map(json -> view.observe(Node.KIND, json));
    }

    boolean isSettled(Node node, NodePhase phase) {
        return conditions(node, phase).isEmpty()
                && (isHeld(phase)
                        || NodePatches.unheld(node, maintenance, phase == NodePhase.Queued)
                                .isEmpty());
    }

    /** {@code Released} stands for any node that should bear no mark. */
    void settle(Node seen, NodePhase phase) {
        // The conditions go first: a node that is back in service must not say Drained.
        Node node = publish(seen, phase);
        if (!isHeld(phase)) {
            patch(node, latest -> NodePatches.unheld(latest, maintenance, phase == NodePhase.Queued));
        }
    }

    /** Conditions are a courtesy, so a drain goes on without the right to them. */
    private Node publish(Node node, NodePhase phase) {
        try {
            return conditions(node, phase)
                    .map(patch -> view.observe(
                            Node.KIND, api.strategicPatch(node.address().sub("status"), patch)))
                    .orElse(node);
        } catch (ApiFailure failure) {
            if (failure.isForbidden()) {
                CONDITIONS.raise(failure);
                noConditionsUntil = clock.instant().plus(Duration.ofMinutes(1));
            } else if (!failure.isNotFound()) {
                throw failure;
            }
            return node;
        }
    }

    private Optional<ObjectNode> conditions(Node node, NodePhase phase) {
        Instant now = clock.instant();
        return now.isBefore(noConditionsUntil)
                ? Optional.empty()
                : NodePatches.conditions(node, maintenance, phase, now);
    }

    private static boolean isHeld(NodePhase phase) {
        return phase != NodePhase.Queued && phase != NodePhase.Released;
    }

    /** Without the label its ReplicaSet lets it go and starts another, while its Service and budget still count it. */
    void surge(Pod pod, SurgeMark mark) {
        ObjectNode patch = pod.meta().guardedPatch();
        patch.withObject("/metadata/labels").putNull(Marks.TEMPLATE_HASH);
        patch.withObject("/metadata/annotations").put(Marks.SURGE, Json.write(mark));
        write(pod, patch);
    }

    /** Tells Careen's Job controller that what follows is no failure of the pod's. */
    void announceEviction(Pod pod) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata")
                .put("uid", pod.uid())
                .withObject("/annotations")
                .put(Marks.EVICTED_BY, maintenance);
        write(pod, patch);
    }

    void unmark(Pod pod) {
        ObjectNode patch = pod.meta().guardedPatch();
        patch.withObject("/metadata/annotations").putNull(Marks.SURGE).putNull(Marks.EVICTED_BY);
        if (pod.surge() != null) {
            patch.withObject("/metadata/labels")
                    .put(Marks.TEMPLATE_HASH, pod.surge().hash());
        }
        write(pod, patch);
    }

    private void write(Pod pod, ObjectNode patch) {
        try {
            view.observe(Pod.KIND, api.mergePatch(pod.address(), patch));
        } catch (ApiFailure failure) {
            if (!failure.isNotFound()) {
                throw failure;
            }
        }
    }
}
