package dev.careen.cli.source;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.meta.Kind;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** The API server, under the user's own credentials. Reading it takes only the right to list. */
public record LiveCluster(KubeApi api, ParallelCalls parallel) implements ObjectSource {

    @Override
    public Optional<String> list(Kind<?> kind, Consumer<JsonNode> each) {
        try {
            api.list(kind.address(), kind.metadataOnly(), each);
            return Optional.empty();
        } catch (ApiFailure failure) {
            if (failure.isForbidden() || failure.isNotFound()) {
                return Optional.of(failure.explanation());
            }
            throw failure;
        }
    }

    @Override
    public <R> List<R> map(List<Kind<?>> kinds, Function<Kind<?>, R> work) {
        return parallel.map(kinds, work);
    }

    @Override
    public Instant time() {
        return Instant.now();
    }
}
