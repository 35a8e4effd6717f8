package dev.careen.web.request;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How an optional controller stands on this replica, with one page of what it serves. */
public record ControllerStatus<T>(
        boolean enabled,

        @Schema(description = "Whether this replica is the one that acts")
        boolean active,

        @Schema(description = "Why its last pass failed") @Nullable
        String error,

        List<T> items,

        @JsonProperty("continue") @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        String next) {

    public static <T> ControllerStatus<T> off() {
        return new ControllerStatus<>(false, false, null, List.of(), null);
    }
}
