package dev.careen.kube.model.pod;

import static java.util.Objects.requireNonNullElse;

import dev.careen.util.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * How a pod is doing.
 *
 * @param readySince null unless it is Ready
 * @param scheduledAt when it was bound to its node, for a pod that is not Ready
 * @param finishedAt when a Succeeded or Failed pod was last heard of, if its status says
 * @param unschedulable the scheduler's message while it finds no node and has nominated none
 * @param waiting the kubelet's reason for the first container that has not started, such as ContainerCreating
 */
public record PodStatus(
        String phase,
        String reason,
        @Nullable Instant readySince,
        @Nullable Instant finishedAt,
        String unschedulable,
        String waiting,
        @Nullable StartFailure failure,
        @Nullable Instant scheduledAt) {
    /** Of a pod that a simulation has created, placed or lost. */
    public static final PodStatus PENDING = new PodStatus("Pending", "", null, null, "", "", null, null);

    public static final PodStatus UNSCHEDULABLE =
            new PodStatus("Pending", "", null, null, "no node fits", "", null, null);

    public static final PodStatus READY = new PodStatus("Running", "", Instant.EPOCH, null, "", "", null, null);
    public static final PodStatus FAILED = new PodStatus("Failed", "", null, null, "", "", null, null);

    static PodStatus from(JsonNode status) {
        String phase = Json.text(status, "phase", "Pending").intern();
        JsonNode ready = Json.condition(status, "Ready");
        JsonNode scheduled = Json.condition(status, "PodScheduled");
        boolean stuck = Json.text(scheduled, "reason").equals("Unschedulable") && !status.has("nominatedNodeName");
        return new PodStatus(
                phase,
                Json.text(status, "reason").intern(),
                Json.isTrue(ready) ? requireNonNullElse(Json.time(ready, "lastTransitionTime"), Instant.EPOCH) : null,
                isTerminal(phase) ? lastSign(status) : null,
                stuck ? Json.text(scheduled, "message", "no node fits") : "",
                Json.isTrue(ready) ? "" : waitingReason(status),
                StartFailure.firstIn(status),
                Json.isTrue(scheduled) && !Json.isTrue(ready) ? Json.time(scheduled, "lastTransitionTime") : null);
    }

    static boolean isTerminal(String phase) {
        return phase.equals("Succeeded") || phase.equals("Failed");
    }

    private static Stream<JsonNode> containersIn(JsonNode status) {
        return Stream.of("initContainerStatuses", "containerStatuses")
                .flatMap(field -> status.path(field).valueStream());
    }

    private static String waitingReason(JsonNode status) {
        return containersIn(status)
                .map(container -> Json.text(container.path("state").path("waiting"), "reason")
                        .intern())
                .filter(reason -> !reason.isEmpty())
                .findFirst()
                .orElse("");
    }

    private static @Nullable Instant lastSign(JsonNode status) {
        Stream<JsonNode> ends = containersIn(status)
                .map(container -> container.path("state").path("terminated").path("finishedAt"));
        Stream<JsonNode> changes =
                status.path("conditions").valueStream().map(condition -> condition.path("lastTransitionTime"));
        return Stream.concat(Stream.concat(ends, changes), Stream.of(status.path("startTime")))
                .filter(JsonNode::isString)
                .map(time -> Instant.parse(time.asString()))
                .max(Comparator.naturalOrder())
                .orElse(null);
    }
}
