package dev.careen.namespace;

import static java.util.Objects.requireNonNullElse;

import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.meta.Resource;
import dev.careen.web.auth.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/** Both routes read the cluster live, with the caller's token, since the service may list few of a namespace's kinds. */
@RestController
@RequestMapping("/api/v1/namespaces/{namespace}")
@Tag(name = "Housekeeping")
class NamespaceRestController {
    private final ParallelCalls parallel;
    private final Clock clock;

    NamespaceRestController(ParallelCalls parallel, Clock clock) {
        this.parallel = parallel;
        this.clock = clock;
    }

    @GetMapping("/termination")
    @Operation(summary = "Explain what keeps a namespace from being deleted")
    Termination getTermination(Caller caller, @PathVariable @Parameter(example = "stuck") String namespace) {
        JsonNode found = caller.api().get(Resource.NAMESPACES.named(namespace));
        return Termination.of(found, Content.read(caller.api(), parallel, namespace), clock.instant());
    }

    @PostMapping("/finalize")
    @Operation(
            summary = "Empty a namespace that is being deleted, and let it go",
            description = "409, with the same report, while content remains or cannot be listed.")
    Termination finalizeNamespace(
            Caller caller,
            @PathVariable @Parameter(example = "stuck") String namespace,
            @RequestBody(required = false) @Nullable FinalizeRequest body,
            @RequestParam(defaultValue = "false") boolean dryRun) {
        FinalizeRequest request = requireNonNullElse(body, FinalizeRequest.PLAIN);
        return new Finalization(caller.api().dryRun(dryRun), parallel, clock, namespace, request).run();
    }
}
