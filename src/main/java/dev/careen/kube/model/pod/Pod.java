package dev.careen.kube.model.pod;

import dev.careen.kube.meta.Address;
import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.OwnerReference;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.Resource;
import dev.careen.util.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A pod.
 *
 * @param node empty until it is scheduled
 * @param createdOnNode whether a custom resource owns it, and its creator named the node in place of the scheduler
 */
public record Pod(
        ObjectMeta meta,
        String node,
        PodSpec spec,
        PodStatus status,
        @Nullable SurgeMark surge,
        boolean createdOnNode) implements KubeObject {
    public static final String UNSCHEDULED = "unscheduled";
    public static final String FAILING = "failing";
    public static final String STOPPING = "stopping";

    /** The few pods that are {@link #UNSCHEDULED}, {@link #FAILING} to start, or {@link #STOPPING}. */
    public static final Index<Pod> BY_TROUBLE = Index.by(pod -> !pod.isActive()
            ? (pod.isTerminal() ? "" : STOPPING)
            : pod.node().isEmpty() ? UNSCHEDULED : pod.status().failure() != null ? FAILING : "");

    public static final Index<Pod> BY_NODE = Index.by(Pod::node);
    public static final Index<Pod> BY_OWNER =
            Index.by(pod -> pod.owner().map(OwnerReference::uid).orElse(""));

    /** By the namespace and name of each claim that they mount. */
    public static final Index<Pod> BY_CLAIM =
            new Index<>(pod -> pod.spec.storage().claimsByVolume().isEmpty()
                    ? List.of()
                    : pod.spec.storage().claims().stream()
                            .map(claim -> ObjectMeta.key(pod.namespace(), claim))
                            .toList());

    /** The few pods of each node that have a host port or a claim. */
    public static final Index<Pod> WITH_PORTS_OR_CLAIMS = Index.by(pod -> pod.isTerminal()
                    || (pod.spec.placement().hostPorts().isEmpty()
                            && pod.claims().isEmpty())
            ? ""
            : pod.node);

    public static final Index<Pod> MIRRORS_BY_NODE = Index.by(pod -> pod.isMirror() ? pod.node : "");

    /** Pods that carry a mark of Careen's, by the maintenance that left it. */
    public static final Index<Pod> BY_MAINTENANCE = Index.by(Pod::markedBy);

    /** The pods that the guard holds or has surged, by their namespace. */
    public static final Index<Pod> GUARDED = Index.by(pod ->
            pod.isSurgedByGuard() || pod.meta().annotations().containsKey(Marks.EVICTION_ASKED) ? pod.namespace() : "");

    public static final Kind<Pod> KIND = Kind.of(Resource.PODS, Pod::from, PodListDecoder::new)
            .indexed(BY_NODE)
            .indexed(BY_OWNER)
            .indexed(BY_CLAIM)
            .indexed(MIRRORS_BY_NODE)
            .indexed(WITH_PORTS_OR_CLAIMS)
            .indexed(PodLabelIndexes.PULLING)
            .indexed(PodLabelIndexes.ALIKE)
            .indexed(PodLabelIndexes.AVOIDING)
            .indexed(BY_MAINTENANCE)
            .indexed(GUARDED)
            .indexed(BY_TROUBLE);

    public static Pod from(JsonNode json) {
        return from(json, PodSpec.from(json.path("spec"), json.path("status")));
    }

    static Pod from(JsonNode json, PodSpec spec) {
        ObjectMeta meta = ObjectMeta.from(json);
        return new Pod(
                meta,
                Json.text(json.path("spec"), "nodeName").intern(),
                spec,
                PodStatus.from(json.path("status")),
                meta.labels().containsKey(Marks.TEMPLATE_HASH)
                        ? null
                        : Json.readOrNull(meta.annotations().get(Marks.SURGE), SurgeMark.class),
                meta.controller() != null && meta.controller().isCustom() && setsNodeName(json));
    }

    /**
     * The scheduler's binding leaves no entry for the field, whereas a create does. Later writers may claim it too, such
     * as one that applies the pod as it found it, so it does not count if whoever made the containers left it out.
     */
    private static boolean setsNodeName(JsonNode json) {
        List<JsonNode> specs = json.path("metadata")
                .path("managedFields")
                .valueStream()
                .filter(entry -> !Json.text(entry, "manager").matches("before-first-apply|kubelet|.*scheduler")
                        && !entry.has("subresource"))
                .map(entry -> entry.at("/fieldsV1/f:spec"))
                .toList();
        return specs.stream().anyMatch(spec -> spec.has("f:nodeName"))
                && specs.stream()
                        .noneMatch(spec -> !spec.has("f:nodeName")
                                && spec.path("f:containers").valueStream().anyMatch(container -> container.has(".")));
    }

    /** Its controller, or during a surge the one that it will return to. */
    public Optional<OwnerReference> owner() {
        return Optional.ofNullable(surge != null ? surge.owner() : meta.controller());
    }

    public boolean isStatefulSetMember() {
        return owner().filter(OwnerReference::isStatefulSet).isPresent();
    }

    /** The maintenance that left a mark on it, or empty. */
    public String markedBy() {
        return surge != null ? surge.maintenance() : meta.annotation(Marks.EVICTED_BY);
    }

    public boolean isSurgedByGuard() {
        return surge != null && surge.maintenance().equals(SurgeMark.GUARD);
    }

    /** Whether it looks surged, by a mark that was edited or that a later release wrote. */
    public boolean hasUnreadableSurgeMark() {
        return surge == null
                && (meta.controller() == null || meta.controller().kind().equals("Deployment"))
                && meta.annotations().containsKey(Marks.SURGE)
                && !meta.labels().containsKey(Marks.TEMPLATE_HASH);
    }

    public String uid() {
        return meta.uid();
    }

    public Address address() {
        return Resource.PODS.in(namespace()).named(name());
    }

    public Ref ref() {
        return Ref.of("Pod", this);
    }

    public Pod on(String otherNode) {
        return new Pod(meta, otherNode, spec, status, surge, createdOnNode);
    }

    public Pod terminating(Instant since) {
        return new Pod(meta.deletedAt(since), node, spec, status, surge, createdOnNode);
    }

    public Pod with(PodStatus other) {
        return new Pod(meta, node, spec, other, surge, createdOnNode);
    }

    public Pod withLabels(Map<String, String> labels) {
        return new Pod(meta.withLabels(labels), node, spec, status, surge, createdOnNode);
    }

    public Pod with(SurgeMark mark) {
        return new Pod(meta, node, spec, status, mark, createdOnNode);
    }

    public Pod renamed(String otherName) {
        return new Pod(meta.withName(otherName), node, spec, status, surge, createdOnNode);
    }

    public boolean isTerminal() {
        return PodStatus.isTerminal(status.phase());
    }

    /** Neither finished nor being deleted. */
    public boolean isActive() {
        return !isTerminal() && !meta.isTerminating();
    }

    public boolean isReady() {
        return isActive() && status.readySince() != null;
    }

    public boolean isMirror() {
        return meta.annotations().containsKey("kubernetes.io/config.mirror");
    }

    /** The claims that it mounts, those of its ephemeral volumes included. */
    public List<String> claims() {
        PodVolumes storage = spec.storage();
        return storage.ephemeral().isEmpty()
                ? storage.claims()
                : Stream.concat(
                                storage.claims().stream(),
                                storage.ephemeral().stream().map(volume -> name() + "-" + volume))
                        .toList();
    }
}
