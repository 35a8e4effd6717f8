package dev.careen.node;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.careen.kube.model.node.CordonMark;
import dev.careen.kube.model.node.Node;
import dev.careen.web.problem.Problems;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.web.ErrorResponseException;

/** A node, as the routes show it. */
@Schema(name = "Node")
record NodeInfo(
        String name,

        @Schema(description = "Null only beside `error`") @Nullable
        Boolean ready,

        @Nullable String zone,

        @Schema(description = "Null only beside `error`") @Nullable
        Boolean cordoned,

        @Schema(description = "Null unless Careen set the present cordon") @Nullable
        Cordon cordon,

        @Schema(description = "The maintenance that holds it") @Nullable
        String maintenance,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Schema(description = "After a cordon or an uncordon") @Nullable
        Boolean changed,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Schema(description = "Why this node of several failed") @Nullable
        Failure error) {

    record Cordon(
            String by,
            @Nullable String reason,
            Instant at,

            @Schema(description = "The maintenance that set it, and so lifts it") @Nullable
            String maintenance) {}

    @Schema(name = "NodeFailure")
    record Failure(int status, String code, String detail) {}

    static NodeInfo of(Node node) {
        return of(node, null);
    }

    static NodeInfo of(Node node, @Nullable Boolean changed) {
        CordonMark mark = node.cordon();
        return new NodeInfo(
                node.name(),
                node.isReady(),
                node.zone().isEmpty() ? null : node.zone(),
                node.cordoned(),
                mark == null ? null : new Cordon(mark.by(), mark.reason(), mark.at(), mark.maintenance()),
                node.heldBy().isEmpty() ? null : node.heldBy(),
                changed,
                null);
    }

    static NodeInfo failed(String name, ErrorResponseException problem) {
        return new NodeInfo(
                name,
                null,
                null,
                null,
                null,
                null,
                false,
                new Failure(
                        problem.getStatusCode().value(),
                        Problems.codeOf(problem),
                        String.valueOf(problem.getBody().getDetail())));
    }
}
