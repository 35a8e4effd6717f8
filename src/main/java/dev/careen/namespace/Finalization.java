package dev.careen.namespace;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.meta.Address;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import dev.careen.web.problem.Problems;
import java.time.Clock;
import java.util.List;
import java.util.function.Predicate;
import org.springframework.web.ErrorResponseException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One attempt to finish a namespace's deletion: its phase, then its pods, then the rest, then the token. */
final class Finalization {
    private final KubeApi api;
    private final ParallelCalls parallel;
    private final Clock clock;
    private final Address address;
    private final FinalizeRequest request;
    private final ContentDeletion sweep;
    private String uid = "";

    Finalization(KubeApi api, ParallelCalls parallel, Clock clock, String namespace, FinalizeRequest request) {
        this.api = api;
        this.parallel = parallel;
        this.clock = clock;
        this.address = Resource.NAMESPACES.named(namespace);
        this.request = request;
        this.sweep = new ContentDeletion(api, parallel, request.stripped());
    }

    Termination run() {
        try {
            KubeApi.retryOnConflict(this::correctPhase);
            // A caller who may not drop the token learns so before anything is deleted.
            KubeApi.retryOnConflict(() -> dropToken(api.dryRun(true)));
            Content content = clear(survey(), RemainingObject::isPod);
            // Policies and credentials must outlive the pods that they guard.
            if (!content.mayHavePods() || request.mayOrphan()) {
                content = clear(content, object -> !object.isPod());
            }
            if (!request.mayOrphan() && !(content.objects().isEmpty() && content.isFullyKnown())) {
                throw refusal(content);
            }
            JsonNode finalized = KubeApi.retryOnConflict(() -> dropToken(api));
            return Termination.after(finalized, content, clock.instant(), true, sweep.deleted());
        } catch (ApiFailure failure) {
            if (failure.isNotFound() && api.find(address).isEmpty()) {
                return Termination.after(Json.object(), Content.NONE, clock.instant(), true, sweep.deleted());
            }
            throw failure;
        }
    }

    /** The namespace as it is now, provided that it is the one with which this began, and being deleted. */
    private ObjectNode read() {
        JsonNode namespace = api.get(address);
        ObjectMeta meta = ObjectMeta.from(namespace);
        if (!uid.isEmpty() && !uid.equals(meta.uid())) {
            throw Problems.conflict(
                    "NAMESPACE_REPLACED",
                    "Namespace %s went meanwhile, and a new one has its name. That one was not touched."
                            .formatted(meta.name()));
        }
        if (!meta.isTerminating()) {
            throw Problems.conflict(
                    "NOT_TERMINATING",
                    "Namespace %s is not being deleted, so there is nothing to finalize. Delete it first."
                            .formatted(meta.name()));
        }
        uid = meta.uid();
        return (ObjectNode) namespace;
    }

    private JsonNode correctPhase() {
        ObjectNode namespace = read();
        ObjectNode status = namespace.withObjectProperty("status");
        if (Json.text(status, "phase").equals("Terminating")) {
            return namespace;
        }
        status.put("phase", "Terminating");
        return api.replace(address.sub("status"), namespace);
    }

    /** It writes even if the token is gone already: only a write makes the server remove a namespace that has none. */
    private JsonNode dropToken(KubeApi writer) {
        ObjectNode namespace = read();
        List<String> kept = Termination.tokensOf(namespace).stream()
                .filter(token -> !token.equals(request.dropped()))
                .distinct()
                .sorted()
                .toList();
        namespace.withObjectProperty("spec").set("finalizers", Json.tree(kept));
        return writer.replace(address.sub("finalize"), namespace);
    }

    private Content survey() {
        Content content = Content.read(api, parallel, address.name());
        // Only now is it certain that what was listed belongs to the namespace that is being deleted.
        read();
        return content;
    }

    private Content clear(Content content, Predicate<RemainingObject> which) {
        List<RemainingObject> chosen = content.where(which);
        if (chosen.isEmpty()) {
            return content;
        }
        sweep.clear(chosen);
        return api.isDryRun() ? content.without(sweep::wouldRemove) : survey();
    }

    private ErrorResponseException refusal(Content content) {
        Termination report = Termination.after(read(), content, clock.instant(), false, sweep.deleted());
        String failed = sweep.failureAmong(content.objects())
                .map(failure -> " Careen " + failure.getMessage() + ".")
                .orElse("");
        ErrorResponseException problem = Problems.conflict(
                content.objects().isEmpty() ? "CONTENT_UNKNOWN" : "CONTENT_REMAINS",
                "Namespace %s cannot be finalized yet.%s %s"
                        .formatted(address.name(), failed, String.join(" ", report.causes())));
        Json.tree(report).forEachEntry(problem.getBody()::setProperty);
        return problem;
    }
}
