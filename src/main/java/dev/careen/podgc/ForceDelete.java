package dev.careen.podgc;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.DeleteOptions;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.node.Node;
import dev.careen.kube.model.pod.Pod;
import dev.careen.web.problem.Problems;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.ErrorResponseException;

/** Deletes one pod without waiting for its kubelet. It reads the pod and its node live. */
final class ForceDelete {
    @Schema(name = "ForceDeletedPod")
    record Result(
            String namespace,
            String name,
            String uid,
            @Nullable String node,

            @Schema(description = "False while its finalizers hold it, which are never removed")
            boolean gone,

            List<String> finalizers) {}

    private ForceDelete() {}

    static Result of(KubeApi api, String namespace, String name, boolean nodeIsDown) {
        Pod pod = Pod.from(api.get(Resource.PODS.in(namespace).named(name)));
        if (pod.isStatefulSetMember() && !nodeIsDown && !pod.node().isEmpty()) {
            requireNodeDown(api, pod);
        }
        api.delete(pod.address(), DeleteOptions.ofUid(pod.uid()).withGrace(0L));
        List<String> finalizers = pod.meta().finalizers();
        return new Result(
                namespace, name, pod.uid(), pod.node().isEmpty() ? null : pod.node(), finalizers.isEmpty(), finalizers);
    }

    private static void requireNodeDown(KubeApi api, Pod pod) {
        try {
            if (!api.find(Resource.NODES.named(pod.node()))
                    .map(Node::from)
                    .map(CollectablePod::isOutOfService)
                    .orElse(true)) {
                throw refusal(pod, "is neither gone nor out of service");
            }
        } catch (ApiFailure failure) {
            throw failure.isForbidden() ? refusal(pod, "cannot be read without get on nodes") : failure;
        }
    }

    private static ErrorResponseException refusal(Pod pod, String state) {
        return Problems.conflict(
                "MAY_STILL_RUN",
                ("%s belongs to a StatefulSet and its node %s %s, so two copies could run."
                                + " Make sure that the machine is off, then send nodeIsDown.")
                        .formatted(pod.ref(), pod.node(), state));
    }
}
