package dev.careen.namespace;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.meta.Names;
import dev.careen.util.InvalidInput;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a caller allows a finalization to do. */
@Schema(example = "{\"removeFinalizers\": [\"example.com/hold\"]}")
record FinalizeRequest(
        @Schema(description = "The finalizers to strip from its content; no other is touched") @Nullable
        List<@Nullable String> removeFinalizers,

        @Schema(description = "The entry to drop from `spec.finalizers`", defaultValue = "kubernetes") @Nullable
        String token,

        @Schema(description = "Drop the token even if content remains, which then stays in etcd") @Nullable
        Boolean orphan) {

    static final FinalizeRequest PLAIN = new FinalizeRequest(null, null, null);

    FinalizeRequest {
        InvalidInput.check(
                token == null || Names.isLabelKey(token), "token", "must be a finalizer's name, such as kubernetes");
        for (int i = 0; removeFinalizers != null && i < removeFinalizers.size(); i++) {
            String name = removeFinalizers.get(i);
            InvalidInput.check(
                    name != null && name.matches("[^\\s*]+"),
                    "removeFinalizers[" + i + "]",
                    "must be one finalizer's full name, such as example.com/hold");
        }
    }

    List<String> stripped() {
        return removeFinalizers == null ? List.of() : List.copyOf(removeFinalizers);
    }

    String dropped() {
        return requireNonNullElse(token, "kubernetes");
    }

    boolean mayOrphan() {
        return Boolean.TRUE.equals(orphan);
    }
}
