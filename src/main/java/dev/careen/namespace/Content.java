package dev.careen.namespace;

import static java.util.Comparator.comparing;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.Discovery;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.meta.Resource;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * What a namespace holds, of every kind that can be deleted.
 *
 * @param unlisted the kinds that could not be listed, and so may hold anything
 */
record Content(List<RemainingObject> objects, List<Unlisted> unlisted, List<String> unavailableApis) {
    static final Content NONE = new Content(List.of(), List.of(), List.of());

    @Schema(name = "UnlistedResource")
    record Unlisted(String resource, String message) {}

    static Content read(KubeApi api, ParallelCalls parallel, String namespace) {
        Discovery discovery = Discovery.read(api);
        List<Resource> resources = discovery.namespaced("list", "delete").stream()
                // The same events are served by the core group.
                .filter(resource -> !resource.toString().equals("events.events.k8s.io"))
                .sorted(comparing(Resource::toString))
                .toList();
        List<Content> parts = parallel.map(resources, resource -> list(api, resource, namespace));
        return new Content(
                parts.stream().flatMap(part -> part.objects.stream()).toList(),
                parts.stream().flatMap(part -> part.unlisted.stream()).toList(),
                discovery.unavailable());
    }

    boolean isFullyKnown() {
        return unlisted.isEmpty() && unavailableApis.isEmpty();
    }

    boolean mayHavePods() {
        return objects.stream().anyMatch(RemainingObject::isPod)
                || unlisted.stream().anyMatch(each -> each.resource().equals(Resource.PODS.toString()));
    }

    List<RemainingObject> where(Predicate<RemainingObject> test) {
        return objects.stream().filter(test).toList();
    }

    Content without(Predicate<RemainingObject> gone) {
        return new Content(where(gone.negate()), unlisted, unavailableApis);
    }

    private static Content list(KubeApi api, Resource resource, String namespace) {
        List<RemainingObject> objects = new ArrayList<>();
        try {
            api.list(
                    resource.in(namespace),
                    !resource.equals(Resource.PODS),
                    json -> objects.add(RemainingObject.from(resource, json)));
            return new Content(objects, List.of(), List.of());
        } catch (ApiFailure failure) {
            if (failure.status() == 401) {
                throw failure;
            }
            // A kind that was removed since discovery took its objects with it.
            return failure.isNotFound()
                    ? NONE
                    : new Content(
                            objects, List.of(new Unlisted(resource.toString(), failure.explanation())), List.of());
        }
    }
}
