package dev.careen.kube.model.workload;

import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.IntOrPercent;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.OwnerReference;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.pod.PodTemplate;
import dev.careen.util.Json;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A built-in controller of pods, or a Deployment.
 *
 * @param wanted how many pods it wants running now
 * @param claimTemplates the names of a StatefulSet's volume claim templates
 * @param ordered whether a StatefulSet creates a pod only while all before it are Ready
 * @param recreates whether a Deployment stops its old pods before it starts new ones
 * @param maxSurge how many pods beyond {@code wanted} a Deployment allows itself
 * @param rollingOut whether a Deployment has yet to move all its pods to its latest template
 * @param stalled whether a Deployment's rollout is past its progress deadline
 * @param failure why it cannot create pods, where its status says
 */
public record Workload(
        Resource resource,
        ObjectMeta meta,
        int wanted,
        int minReadySeconds,
        PodTemplate template,
        List<String> claimTemplates,
        boolean ordered,
        boolean recreates,
        int maxSurge,
        boolean rollingOut,
        boolean stalled,
        Revisions revisions,
        String failure,
        @Nullable JobFailurePolicy job)
        implements KubeObject {

    public static final Index<Workload> BY_OWNER = Index.by(workload ->
            workload.meta.controller() == null ? "" : workload.meta.controller().uid());

    /** By its controller, or else by another owner. */
    public static final Index<Workload> BY_ANY_OWNER = Index.by(workload ->
            workload.meta.anyOwner() == null ? "" : workload.meta.anyOwner().uid());

    public static final Kind<Workload> DEPLOYMENTS = kind(new Resource("apps", "v1", "deployments", "Deployment"));
    public static final Kind<Workload> REPLICA_SETS =
            kind(new Resource("apps", "v1", "replicasets", "ReplicaSet")).indexed(BY_OWNER);
    public static final Kind<Workload> STATEFUL_SETS =
            kind(new Resource("apps", "v1", "statefulsets", "StatefulSet")).indexed(BY_ANY_OWNER);
    public static final Kind<Workload> DAEMON_SETS = kind(new Resource("apps", "v1", "daemonsets", "DaemonSet"));
    public static final Kind<Workload> REPLICATION_CONTROLLERS =
            kind(new Resource("", "v1", "replicationcontrollers", "ReplicationController"));
    public static final Kind<Workload> JOBS = kind(Resource.JOBS);
    public static final List<Kind<Workload>> KINDS =
            List.of(REPLICA_SETS, DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS, REPLICATION_CONTROLLERS, JOBS);

    private static final IntOrPercent DEFAULT_MAX_SURGE = new IntOrPercent(25, true);

    private static Kind<Workload> kind(Resource resource) {
        return Kind.of(resource, json -> from(resource, json));
    }

    private static Workload from(Resource resource, JsonNode json) {
        ObjectMeta meta = ObjectMeta.from(json);
        JsonNode spec = json.path("spec");
        JsonNode status = json.path("status");
        boolean isJob = resource.equals(Resource.JOBS);
        int wanted = isJob ? JobFailurePolicy.wanted(spec, status) : Json.integer(spec, "replicas", 1);
        JsonNode failure = Json.condition(status, "ReplicaFailure");
        return new Workload(
                resource,
                meta,
                meta.isTerminating() ? 0 : wanted,
                Json.integer(spec, "minReadySeconds", 0),
                PodTemplate.from(spec.path("template")),
                Json.list(spec.path("volumeClaimTemplates"), claim -> Json.text(claim.path("metadata"), "name")),
                Json.text(spec, "podManagementPolicy").equals("OrderedReady"),
                Json.text(spec.path("strategy"), "type").equals("Recreate"),
                (int) IntOrPercent.parse(Json.text(spec.path("strategy").path("rollingUpdate"), "maxSurge"))
                        .orElse(DEFAULT_MAX_SURGE)
                        .roundedUp(Math.max(1, wanted)),
                status.path("observedGeneration").longValue(0) < meta.generation()
                        || Json.integer(status, "updatedReplicas", 0) < Json.integer(status, "replicas", 0),
                Json.text(Json.condition(status, "Progressing"), "reason").equals("ProgressDeadlineExceeded"),
                status.has("updateRevision") ? Revisions.from(spec, status) : Revisions.NONE,
                Json.isTrue(failure) ? Json.text(failure, "message") : "",
                isJob ? JobFailurePolicy.from(spec, status) : null);
    }

    /** The kind that holds this owner, if it is a built-in one. */
    public static Optional<Kind<Workload>> kindOf(OwnerReference owner) {
        for (Kind<Workload> kind : KINDS) {
            if (owner.is(kind.resource())) {
                return Optional.of(kind);
            }
        }
        return Optional.empty();
    }

    /** Whether this is the earlier workload but for its version, as after a change to the counts in its status. */
    public boolean isUnchangedSince(Workload earlier) {
        return earlier.equals(new Workload(
                resource,
                meta.atVersion(earlier.meta.version()),
                wanted,
                minReadySeconds,
                template,
                claimTemplates,
                ordered,
                recreates,
                maxSurge,
                rollingOut,
                stalled,
                revisions,
                failure,
                job));
    }

    public OwnerReference asOwner() {
        return new OwnerReference(resource.apiVersion(), resource.kind(), meta.name(), meta.uid());
    }

    public Ref ref() {
        return Ref.of(resource.kind(), this);
    }
}
