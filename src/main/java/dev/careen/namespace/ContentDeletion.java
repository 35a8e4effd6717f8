package dev.careen.namespace;

import dev.careen.kube.client.ApiFailure;
import dev.careen.kube.client.DeleteOptions;
import dev.careen.kube.client.KubeApi;
import dev.careen.kube.client.ParallelCalls;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.util.Json;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Deletes listed objects, and strips the named finalizers from them. Each goes by its UID: deleting whole collections
 * would be quicker, but could empty a new namespace that has taken the old one's name.
 */
final class ContentDeletion {
    private final KubeApi api;
    private final ParallelCalls parallel;
    private final List<String> finalizers;
    private final Map<String, RemainingObject> deletedByUid = new ConcurrentHashMap<>();
    private final Set<String> triedUids = ConcurrentHashMap.newKeySet();
    private final Map<String, ApiFailure> failuresByUid = new ConcurrentHashMap<>();
    private final Set<String> unanswering = ConcurrentHashMap.newKeySet();

    ContentDeletion(KubeApi api, ParallelCalls parallel, List<String> finalizers) {
        this.api = api;
        this.parallel = parallel;
        this.finalizers = finalizers;
    }

    /** One object's failure does not stop the others, but a resource that is out of order is given up. */
    void clear(List<RemainingObject> objects) {
        parallel.forEach(objects, object -> {
            String resource = object.resource().toString();
            try {
                if (!unanswering.contains(resource)) {
                    triedUids.add(object.meta().uid());
                    delete(object);
                    strip(object);
                }
            } catch (ApiFailure failure) {
                if (!failure.isNotFound()) {
                    failuresByUid.put(object.meta().uid(), failure);
                }
                if (failure.isTransient()) {
                    unanswering.add(resource);
                }
            }
        });
    }

    /** For a dry run, after which nothing can be read back. */
    boolean wouldRemove(RemainingObject object) {
        String uid = object.meta().uid();
        return triedUids.contains(uid) && !failuresByUid.containsKey(uid) && object.goesWithout(finalizers);
    }

    Collection<RemainingObject> deleted() {
        return deletedByUid.values();
    }

    /** Why the first of these objects that failed did. */
    Optional<ApiFailure> failureAmong(List<RemainingObject> objects) {
        return objects.stream()
                .flatMap(object ->
                        Optional.ofNullable(failuresByUid.get(object.meta().uid())).stream())
                .findFirst();
    }

    private void delete(RemainingObject object) {
        if (!object.meta().isTerminating()) {
            // Some kinds would by default orphan their dependents, under one more finalizer.
            api.delete(object.address(), new DeleteOptions(object.meta().uid(), null, "Background"));
            deletedByUid.put(object.meta().uid(), object);
        }
    }

    private void strip(RemainingObject object) {
        if (Collections.disjoint(finalizers, object.meta().finalizers())) {
            return;
        }
        KubeApi.retryOnConflict(() -> {
            ObjectMeta current = ObjectMeta.from(api.get(object.address()));
            List<String> kept = current.finalizers().stream()
                    .filter(name -> !finalizers.contains(name))
                    .toList();
            if (current.uid().equals(object.meta().uid()) && !kept.equals(current.finalizers())) {
                var patch = current.guardedPatch();
                patch.withObjectProperty("metadata").set("finalizers", Json.tree(kept));
                api.mergePatch(object.address(), patch);
            }
            return kept;
        });
    }
}
