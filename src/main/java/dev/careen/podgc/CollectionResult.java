package dev.careen.podgc;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;

/** What one batch of collection did. */
@Schema(name = "PodCollection")
record CollectionResult(
        @Schema(description = "The pods that were deleted, in the order of collection")
        List<Item> items,

        List<Failure> failed,

        @Schema(description = "How many more could be collected now, the failed ones included")
        int remaining,

        @Schema(
                description =
                        "How many finished pods are old enough, but were left because a custom resource owns them")
        int spared) {

    @Schema(name = "CollectedPod")
    record Item(String namespace, String name, CollectablePod.Reason reason) {}

    @Schema(name = "UncollectedPod")
    record Failure(String namespace, String name, String detail) {}
}
