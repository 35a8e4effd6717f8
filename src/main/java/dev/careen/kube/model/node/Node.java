package dev.careen.kube.model.node;

import dev.careen.kube.meta.Address;
import dev.careen.kube.meta.Condition;
import dev.careen.kube.meta.Index;
import dev.careen.kube.meta.Interned;
import dev.careen.kube.meta.Kind;
import dev.careen.kube.meta.KubeObject;
import dev.careen.kube.meta.Marks;
import dev.careen.kube.meta.ObjectMeta;
import dev.careen.kube.meta.Ref;
import dev.careen.kube.meta.Resource;
import dev.careen.kube.model.compute.Amounts;
import dev.careen.util.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A node.
 *
 * @param cordon the record of the present cordon; null if there is none, or if someone else set it
 * @param heldBy the name of the maintenance that holds it, or empty
 * @param images the size of each image that it has, by name
 */
public record Node(
        ObjectMeta meta,
        boolean cordoned,
        @Nullable CordonMark cordon,
        String heldBy,
        List<Taint> taints,
        Amounts allocatable,
        Map<String, Condition> conditions,
        List<String> internalAddresses,
        List<String> podCidrs,
        NodeSystem system,
        Map<String, Long> images)
        implements KubeObject {

    public static final String ZONE = "topology.kubernetes.io/zone";
    public static final String HOSTNAME = "kubernetes.io/hostname";
    /** Nodes that carry a mark of Careen's, by the maintenances that left them. */
    public static final Index<Node> BY_MAINTENANCE = new Index<>(Node::markedBy);

    public static final Index<Node> BY_HOLDER = Index.by(Node::heldBy);

    public static final Kind<Node> KIND =
            Kind.of(Resource.NODES, Node::from).indexed(BY_MAINTENANCE).indexed(BY_HOLDER);

    public static Node from(JsonNode json) {
        ObjectMeta meta = ObjectMeta.from(json);
        JsonNode spec = json.path("spec");
        JsonNode status = json.path("status");
        boolean cordoned = Json.flag(spec, "unschedulable");
        JsonNode hold = Json.readOrNull(meta.annotations().get(Marks.HOLD), JsonNode.class);
        return new Node(
                meta,
                cordoned,
                cordoned && !cordonedByOthers(json)
                        ? Json.readOrNull(meta.annotations().get(Marks.CORDON), CordonMark.class)
                        : null,
                hold == null ? "" : Json.text(hold, "maintenance"),
                Json.list(spec.path("taints"), Taint::from),
                Interned.once(Amounts.from(status.path("allocatable"))),
                Condition.byType(status.path("conditions")),
                status.path("addresses")
                        .valueStream()
                        .filter(address -> Json.text(address, "type").equals("InternalIP"))
                        .map(address -> Json.text(address, "address"))
                        .toList(),
                Json.strings(spec.path("podCIDRs")),
                NodeSystem.from(status.path("nodeInfo")),
                imagesIn(status));
    }

    /** Names by digest are left out. They are half of the list, and few pods use them. */
    private static Map<String, Long> imagesIn(JsonNode status) {
        Map<String, Long> sizes = new HashMap<>();
        for (JsonNode image : status.path("images")) {
            Json.strings(image.path("names")).stream()
                    .filter(name -> !name.contains("@"))
                    .forEach(name -> sizes.put(
                            name.intern(), Interned.once(image.path("sizeBytes").longValue(0))));
        }
        return Interned.once(Map.copyOf(sizes));
    }

    /** Careen's annotation outlives an uncordon and a new cordon by kubectl, but its ownership of the field does not. */
    private static boolean cordonedByOthers(JsonNode json) {
        List<String> managers = json.at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> entry.at("/fieldsV1/f:spec").has("f:unschedulable"))
                .map(entry -> Json.text(entry, "manager"))
                .toList();
        return !managers.isEmpty() && !managers.contains(Marks.FIELD_MANAGER);
    }

    /** Whether this is the earlier node but for its version and its images, as after a heartbeat. */
    public boolean isUnchangedSince(Node earlier) {
        return earlier.equals(new Node(
                meta.atVersion(earlier.meta.version()),
                cordoned,
                cordon,
                heldBy,
                taints,
                allocatable,
                conditions,
                internalAddresses,
                podCidrs,
                system,
                earlier.images));
    }

    public Address address() {
        return Resource.NODES.named(name());
    }

    public Ref ref() {
        return Ref.of("Node", this);
    }

    /** Empty if it has none. */
    public String zone() {
        return meta.labels()
                .getOrDefault(ZONE, meta.labels().getOrDefault("failure-domain.beta.kubernetes.io/zone", ""));
    }

    public Node retired(Instant at) {
        return new Node(
                meta,
                true,
                new CordonMark("plan", null, at, null, "plan"),
                heldBy,
                taints,
                allocatable,
                conditions,
                internalAddresses,
                podCidrs,
                system,
                images);
    }

    public boolean isRetired() {
        return cordon != null && cordon.retiredBy() != null;
    }

    /** A node that runs only etcd counts too. */
    public boolean isControlPlane() {
        Map<String, String> labels = meta.labels();
        return labels.containsKey("node-role.kubernetes.io/control-plane")
                || labels.containsKey("node-role.kubernetes.io/master")
                || labels.containsKey("node-role.kubernetes.io/etcd");
    }

    public boolean isReady() {
        return readiness().equals("True");
    }

    /** The status of the Ready condition: True, False, or Unknown when the kubelet is silent. */
    public String readiness() {
        Condition ready = conditions.get("Ready");
        return ready == null ? "Unknown" : ready.status();
    }

    /** Any value of the label but {@code false} excludes it. */
    public boolean isExcludedFromBalancers() {
        return !meta.labels()
                .getOrDefault(Marks.EXCLUDE_FROM_BALANCERS, "false")
                .equalsIgnoreCase("false");
    }

    public boolean hasTaint(String key) {
        return !taints.isEmpty()
                && taints.stream().anyMatch(taint -> taint.key().equals(key));
    }

    public Set<String> markedBy() {
        Set<String> names = new HashSet<>();
        names.add(heldBy);
        taints.stream().filter(taint -> taint.key().equals(Marks.QUEUED)).forEach(taint -> names.add(taint.value()));
        conditions.values().forEach(condition -> names.add(condition.maintenance()));
        names.remove("");
        return names;
    }
}
