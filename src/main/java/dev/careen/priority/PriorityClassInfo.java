package dev.careen.priority;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.careen.kube.model.pod.PriorityClass;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A class as it is in the cluster, or as it is declared if it is missing. */
@Schema(name = "PriorityClass")
record PriorityClassInfo(
        String name,
        int value,
        boolean globalDefault,
        String preemptionPolicy,
        boolean declared,
        State state,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @Schema(description = "How it differs")
        String message) {

    enum State {
        PRESENT,
        MISSING,
        DIFFERENT
    }

    static PriorityClassInfo of(PriorityClass actual, @Nullable DeclaredClass declared) {
        String difference = declared == null ? "" : declared.differenceFrom(actual);
        return new PriorityClassInfo(
                actual.name(),
                actual.value(),
                actual.globalDefault(),
                actual.preemptionPolicy(),
                declared != null,
                difference.isEmpty() ? State.PRESENT : State.DIFFERENT,
                difference);
    }

    static PriorityClassInfo missing(DeclaredClass declared) {
        return new PriorityClassInfo(
                declared.name(),
                requireNonNull(declared.value()),
                declared.globalDefault(),
                declared.preemptionPolicy(),
                true,
                State.MISSING,
                "");
    }
}
