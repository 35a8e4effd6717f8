package dev.careen.web.request;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list, or one page of it. */
public record Page<T>(
        List<T> items,

        @JsonProperty("continue")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Schema(description = "Present while more remain: pass it as `continue` for the next page")
        @Nullable
        String next) {

    /** The whole of a list that is not paged, such as the outcome of an action. */
    public static <T> Page<T> of(List<T> items) {
        return new Page<>(items, null);
    }
}
