package dev.careen.kube.model.node;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The record of a cordon that Careen set. {@code maintenance} is null for one set on its own. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record CordonMark(
        String by,
        @Nullable String reason,
        Instant at,
        @Nullable String maintenance) {
    public CordonMark {
        requireNonNull(by);
        requireNonNull(at);
    }
}
