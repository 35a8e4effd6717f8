package dev.careen.quota.check;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.model.compute.Quantity;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answer to a quota check. */
@Schema(name = "QuotaCheck")
public record QuotaCheckResult(
        boolean fits,

        @Schema(description = "Why it does not fit") List<Reason> reasons,

        @Schema(description = "What it would add to each key of each quota")
        List<Line> charges,

        @Schema(description = "What the answer leaves out, or what may not fit later")
        List<String> warnings) {

    enum Code {
        EXCEEDED,
        MUST_SPECIFY,
        LIMIT_RANGE,
        USAGE_UNKNOWN,
        CLASS_MISSING
    }

    @Schema(name = "QuotaCheckReason")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Reason(
            Code code,
            @Schema(description = "What refuses") Ref subject,
            @Nullable String key,

            @Schema(description = "How much more of `key` it would take") @Nullable
            Quantity shortBy,

            String message) {
        static Reason of(Code code, Ref subject, String message) {
            return new Reason(code, subject, null, null, message);
        }
    }

    @Schema(name = "QuotaCheckCharge")
    record Line(
            String quota,
            String key,
            Quantity hard,
            @Nullable Quantity used,
            Quantity requested) {}
}
