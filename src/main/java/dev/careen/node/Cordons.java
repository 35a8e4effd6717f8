package dev.careen.node;

import dev.careen.kube.cache.ClusterView;
import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.CordonMark;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.snapshot.NodeSelection;
import dev.careen.reconcile.Events;
import dev.careen.util.Json;
import dev.careen.web.auth.Caller;
import dev.careen.web.problem.Problems;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.ErrorResponseException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Cordons and uncordons with the caller's token. It reads nodes live: the view may be a moment behind. */
@Component
final class Cordons {
    /** What a caller asked for. */
    record Change(Caller caller, boolean cordoned, @Nullable String reason, boolean dryRun) {
        Change {
            NodeSelection.checkReason(reason);
        }
    }

    private final ClusterView view;
    private final ParallelCalls parallel;
    private final Events events;
    private final Clock clock;

    Cordons(ClusterView view, ParallelCalls parallel, Events events, Clock clock) {
        this.view = view;
        this.parallel = parallel;
        this.events = events;
        this.clock = clock;
    }

    NodeInfo apply(Change change, String name) {
        return KubeApi.retryOnConflict(() ->
                write(change, Node.from(change.caller().api().get(Resource.NODES.named(name)))));
    }

    /** One node's failure does not stop the others. A caller who may change none of them gets 403. */
    List<NodeInfo> apply(Change change, NodeSelection selection) {
        Map<String, Supplier<NodeInfo>> work = new TreeMap<>();
        selection.names().forEach(name -> work.put(name, () -> apply(change, name)));
        if (work.isEmpty()) {
            change.caller().api().list(Resource.NODES.all().with("labelSelector", selection.labelSelector()), json -> {
                Node node = Node.from(json);
                work.put(node.name(), () -> applyToListed(change, node));
            });
        }
        List<NodeInfo> results = parallel.map(work.entrySet(), each -> attempt(each.getKey(), each.getValue()));
        List<NodeInfo.Failure> refusals = results.stream()
                .map(NodeInfo::error)
                .filter(error -> error != null && error.status() == 403)
                .toList();
        if (!results.isEmpty() && refusals.size() == results.size()) {
            throw Problems.of(403, refusals.get(0).code(), refusals.get(0).detail());
        }
        return results;
    }

    private NodeInfo applyToListed(Change change, Node node) {
        try {
            return write(change, node);
        } catch (ApiFailure failure) {
            if (!failure.isConflict()) {
                throw failure;
            }
            return apply(change, node.name());
        }
    }

    private static NodeInfo attempt(String name, Supplier<NodeInfo> work) {
        try {
            return work.get();
        } catch (ErrorResponseException problem) {
            return NodeInfo.failed(name, problem);
        } catch (ApiFailure failure) {
            return NodeInfo.failed(name, Problems.of(failure));
        }
    }

    private NodeInfo write(Change change, Node node) {
        if (!change.cordoned() && !node.heldBy().isEmpty()) {
            throw Problems.conflict(
                    "NODE_HELD",
                    "Maintenance %s holds %s. Release the node, or delete the maintenance."
                            .formatted(node.heldBy(), node.name()));
        }
        if (node.cordoned() == change.cordoned()) {
            return NodeInfo.of(node, false);
        }
        var mark = new CordonMark(
                change.caller().name(), change.reason(), clock.instant().truncatedTo(ChronoUnit.SECONDS), null);
        JsonNode answer = patchOrReplace(change, node, mark);
        if (change.dryRun()) {
            return NodeInfo.of(Node.from(answer), true);
        }
        String action = change.cordoned() ? "Cordoned" : "Uncordoned";
        events.normal(
                Resource.NODES,
                node,
                action,
                action + " by " + mark.by() + (mark.reason() == null ? "" : ": " + mark.reason()));
        return NodeInfo.of(view.observe(Node.KIND, answer), true);
    }

    private static JsonNode patchOrReplace(Change change, Node node, CordonMark mark) {
        KubeApi api = change.caller().api().dryRun(change.dryRun());
        try {
            // An uncordon is guarded, lest a maintenance took the node since it was read.
            return api.strategicPatch(
                    node.address(),
                    change.cordoned()
                            ? CordonPatch.cordon(Json.object(), mark)
                            : CordonPatch.uncordon(node.meta().guardedPatch()));
        } catch (ApiFailure failure) {
            if (!onlyPatchingIsBarred(failure, change.caller())) {
                throw failure;
            }
        }
        // The version is the one that the decision was made on, so any change since then is a conflict.
        ObjectNode whole = (ObjectNode) api.get(node.address());
        whole.withObject("/metadata").setAll(node.meta().guardedPatch().withObject("/metadata"));
        return api.replace(
                node.address(),
                CordonPatch.withoutNulls(
                        change.cordoned() ? CordonPatch.cordon(whole, mark) : CordonPatch.uncordon(whole)));
    }

    /** A refusal of the change itself, as by admission, is never tried in another way. */
    private static boolean onlyPatchingIsBarred(ApiFailure failure, Caller caller) {
        return failure.status() == 405
                || failure.status() == 415
                || (failure.isForbidden()
                        && !caller.may("patch", Resource.NODES, "")
                        && caller.may("update", Resource.NODES, ""));
    }
}
