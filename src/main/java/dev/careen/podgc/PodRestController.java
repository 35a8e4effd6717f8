package dev.careen.podgc;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.meta.Names;
import dev.careen.kube.meta.Resource;
import dev.careen.reconcile.Leadership;
import dev.careen.util.Durations;
import dev.careen.util.InvalidInput;
import dev.careen.web.auth.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Housekeeping")
class PodRestController {
    @Schema(example = "{\"namespace\": \"shop\", \"keep\": 1, \"olderThan\": \"0s\"}")
    record CollectRequest(
            @Schema(description = "By default all of them") @Nullable
            String namespace,

            @Schema(description = "How many finished pods to leave", defaultValue = "" + CollectionPolicy.KEEP)
            @Nullable
            Integer keep,

            @Schema(description = "How long ago a pod must have finished", defaultValue = CollectionPolicy.OLDER_THAN)
            @Nullable
            String olderThan,

            @Schema(description = "Also take finished pods that a custom resource owns", defaultValue = "false")
            @Nullable
            Boolean customOwners) {
        CollectionPolicy policy() {
            InvalidInput.check(
                    namespace == null || Names.isLabel(namespace),
                    "namespace",
                    "is not a namespace's name; leave it out for all of them");
            InvalidInput.check(keep == null || keep >= 0, "keep", "must not be negative");
            return new CollectionPolicy(
                    requireNonNullElse(namespace, ""),
                    requireNonNullElse(keep, CollectionPolicy.KEEP),
                    InvalidInput.parse(
                            "olderThan", requireNonNullElse(olderThan, CollectionPolicy.OLDER_THAN), Durations::parse),
                    Boolean.TRUE.equals(customOwners));
        }
    }

    record ForceDeleteRequest(
            @Schema(description = "Vouches that the pod's machine is off", example = "false") @Nullable
            Boolean nodeIsDown) {}

    private final Collector collector;

    PodRestController(Collector collector) {
        this.collector = collector;
    }

    @PostMapping("/pods/collect")
    @Operation(
            summary = "Delete finished, orphaned and stuck pods",
            description = "At most 1000 a call: call again while `remaining` is above zero.")
    CollectionResult collectPods(
            Caller caller,
            @RequestBody(required = false) @Nullable CollectRequest body,
            @RequestParam(defaultValue = "false") boolean dryRun) {
        CollectionPolicy policy = requireNonNullElse(body, new CollectRequest(null, null, null, null))
                .policy();
        caller.require("list", Resource.PODS, policy.namespace());
        caller.require("delete", Resource.PODS, policy.namespace());
        return collector.collect(caller.api().dryRun(dryRun), policy, Leadership.ALWAYS);
    }

    @PostMapping("/namespaces/{namespace}/pods/{name}/force-delete")
    @Operation(
            summary = "Delete a pod without waiting for its kubelet",
            description = "409 for a StatefulSet's pod, unless its node is gone, out of service or said to be down.")
    ForceDelete.Result forceDeletePod(
            Caller caller,
            @PathVariable @Parameter(example = "shop") String namespace,
            @PathVariable @Parameter(example = "debug") String name,
            @RequestBody(required = false) @Nullable ForceDeleteRequest body,
            @RequestParam(defaultValue = "false") boolean dryRun) {
        boolean nodeIsDown = body != null && Boolean.TRUE.equals(body.nodeIsDown());
        return ForceDelete.of(caller.api().dryRun(dryRun), namespace, name, nodeIsDown);
    }
}
